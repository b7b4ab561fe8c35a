# Shared by the other scripts, which set $root and source this. Its messages go to stderr.
# shellcheck shell=bash

venv="${root:?}/.venv"
lock="$root/requirements-dev.lock"
bin="$venv/bin"
case "$OSTYPE" in msys* | cygwin*) bin="$venv/Scripts" ;; esac

say() { echo "$*" >&2; }
fail() { say "$*" && exit 1; }
have() { command -v "$1" >/dev/null; }

install_packages() {
  [ $# -gt 0 ] || return 0
  have apt-get || fail "Install these with your system's package manager, then run this again: $*"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  if [ "$(id -u)" != 0 ]; then
    have sudo || fail "Have an administrator install these packages, then run this again: $*"
    apt=(sudo "${apt[@]}")
  fi
  say "Installing from the system's packages: $*"
  "${apt[@]}" update >&2 || say "Some package lists could not be refreshed; trying with those at hand."
  "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

make_venv() {
  "$bin/python" -c 'import pip' 2>/dev/null && return
  local python
  for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      "$python" -c 'import ensurepip' 2>/dev/null || install_packages "$python-venv"
      "$python" -m venv --clear "$venv"
      return
    fi
  done
  fail "cdp-proxy needs Python 3.11 or newer, and none is on the PATH."
}

# once STAMP INPUT COMMAND...: runs the command, unless it has succeeded for this content of INPUT.
once() {
  local stamp="$1" fingerprint
  fingerprint="$(cksum <"$2") $(cksum <"$root/pyproject.toml") $root"
  shift 2
  [ "$(cat "$stamp" 2>/dev/null)" != "$fingerprint" ] || return 0
  "$@" >&2
  echo "$fingerprint" >"$stamp"
}

pip_install() { "$bin/python" -m pip install --quiet --disable-pip-version-check "$@"; }

install_runtime() {
  say "Installing cdp-proxy in $venv"
  pip_install --constraint "$lock" hatchling editables
  pip_install --constraint "$lock" --no-build-isolation --editable "$root"
}

install_development() {
  say "Installing the locked development environment in $venv"
  pip_install --requirement "$lock"
  pip_install --no-deps --no-build-isolation --editable "$root"
}

# All that the tests and the benchmark need. Call it from $root.
set_up_development() {
  local missing=() need
  have chromium || have chromium-browser || have google-chrome || missing+=(chromium)
  for need in Xvfb:xvfb openbox:openbox xdotool:xdotool node:nodejs npm:npm curl:curl git:git; do
    have "${need%:*}" || missing+=("${need#*:}")
  done
  # Real pages to read, and fonts for the Chinese text and emoji in them.
  compgen -G '/usr/share/doc/python3*/html/library/stdtypes.html' >/dev/null || missing+=(python3-doc)
  compgen -G '/usr/share/fonts/*/noto*/NotoSansCJK*' >/dev/null || missing+=(fonts-noto-cjk)
  compgen -G '/usr/share/fonts/*/noto*/NotoColorEmoji*' >/dev/null || missing+=(fonts-noto-color-emoji)
  install_packages ${missing[@]+"${missing[@]}"}

  make_venv
  once "$venv/development.stamp" "$lock" install_development
  once node_modules/install.stamp package-lock.json npm ci --no-audit --no-fund
}
