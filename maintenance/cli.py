"""The cdp-proxy command. Each subcommand is a module with `run(options)`, imported only when it is used."""

import io
import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple, NoReturn

from discovery import values
from discovery.errors import DiscoveryError
from maintenance.errors import describe

LONGEST_WAIT_MS = 3_600_000


class Command(NamedTuple):
    module: str
    summary: str
    usage_exit: int = 2


COMMANDS = {
    "check-deps": Command("check_deps", "start or reuse the daemon and connect it to the browser", 1),
    "status": Command("lifecycle", "print the daemon's state as JSON"),
    "restart": Command("lifecycle", "stop the daemon and start it again on the same browser"),
    "stop": Command("lifecycle", "stop the daemon, unless it is busy"),
    "serve": Command("programs", "run the daemon in the foreground"),
    "browsers": Command("browsers", "list the browsers on this machine, or choose one"),
    "doctor": Command("doctor", "check each step from the settings to a screenshot", 1),
    "find-url": Command("find_url", "search the browser's bookmarks and history"),
    "skill": Command("skill", "print or install the SKILL.md that teaches an agent the API"),
    "mcp": Command("programs", "serve MCP over stdio"),
    "relay": Command("programs", "run the relay that daemons on other machines dial"),
    "relay-key": Command("programs", "print this machine's relay key"),
}
SELF_PARSING = ("mcp", "relay", "relay-key")


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = _parse(sys.argv[1:])
    try:
        code: int = import_module(f"maintenance.{COMMANDS[options.command].module}").run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (DiscoveryError, OSError) as error:
        cause = describe(error) if isinstance(error, DiscoveryError) else error
        print(f"cdp-proxy {options.command}: {cause}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return code


def _parse(arguments: list[str]) -> Namespace:
    name, *rest = arguments or [""]
    if name in SELF_PARSING:
        return Namespace(command=name, arguments=rest)
    if name not in COMMANDS:
        _explain(arguments)
    parser = _CommandParser(name)
    _add_options(name, parser)
    return parser.parse_intermixed_args(rest, Namespace(command=name))


def _explain(arguments: list[str]) -> NoReturn:
    """Prints the help, the version, or why the arguments name no command."""
    from importlib.metadata import version

    parser = ArgumentParser(prog="cdp-proxy", description="Lets AI agents use your logged-in browser.")
    parser.add_argument("--version", action="version", version=f"cdp-proxy {version('cdp-proxy')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in COMMANDS.items():
        commands.add_parser(name, help=command.summary)
    parser.parse_args(arguments)
    parser.exit(2, parser.format_help())


class _CommandParser(ArgumentParser):
    def __init__(self, name: str) -> None:
        self._command = COMMANDS[name]
        super().__init__(prog=f"cdp-proxy {name}", description=self._command.summary)

    def error(self, message: str) -> NoReturn:
        speaks_json = self._command.module == "lifecycle"
        last = json.dumps({"status": "error", "error": message}) if speaks_json else f"{self.prog}: {message}"
        self.exit(self._command.usage_exit, f"{self.format_usage()}{last}\n")


def _add_options(name: str, parser: ArgumentParser) -> None:
    browser_help = "a user-data directory, or chrome, chrome-canary, chromium or edge"
    if name in ("check-deps", "serve", "doctor"):
        either = parser.add_mutually_exclusive_group()
        either.add_argument("--browser", metavar="V", type=_filled, help=browser_help)
        either.add_argument("--launch", action="store_true", help="use a private browser, with no set-up")
    if name in ("check-deps", "doctor", "restart"):
        parser.add_argument(
            "--timeout",
            metavar="MS",
            type=_checked(values.whole_number(1, LONGEST_WAIT_MS)),
            default=10_000 if name == "restart" else 60_000,
            help="how long to wait for the browser's approval (default %(default)s)",
        )
    if name in ("restart", "stop"):
        parser.add_argument("--force", action="store_true", help="close agent tabs and cancel a handshake")
    if name == "browsers":
        parser.add_argument("--use", metavar="V", type=_filled, help=f"save the choice: {browser_help}")
    if name == "skill":
        parser.add_argument("--install", metavar="DIR", type=_filled, help="write it to DIR/SKILL.md")
    if name == "find-url":
        from maintenance.find_url import parse_since

        parser.add_argument("words", metavar="WORD", nargs="*", help="all must be in the title or address")
        parser.add_argument("--only", choices=("bookmarks", "history"), type=str.lower)
        parser.add_argument("--since", metavar="7d|DATE", type=_checked(parse_since), help="or 30m, 12h, 2w")
        parser.add_argument("--sort", choices=("recent", "visits"), type=str.lower, default="recent")
        limit = _checked(values.whole_number(0))
        parser.add_argument("--limit", metavar="N", type=limit, default=20, help="of each kind; 0 for all")
        parser.add_argument("--browser", metavar="V", type=_filled, help=browser_help)


def _filled(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("it is empty")
    return text.strip()


def _checked(parse: Callable[[str], object]) -> Callable[[str], object]:
    def check(text: str) -> object:
        try:
            return parse(text.strip())
        except ValueError as expected:
            raise ArgumentTypeError(f"{text!r} is invalid: expected {expected}") from None

    return check
