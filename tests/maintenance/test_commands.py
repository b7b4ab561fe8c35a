"""Each command and exit code, against real daemons and a real browser."""

import json
import os
import signal
import subprocess
import sys
from importlib import resources

import psutil
import pytest

from tests.support.commands import data_dir, finish
from tests.support.daemon import free_port
from tests.support.waiting import eventually


@pytest.fixture
def chosen(terminal, chromium):
    terminal.choose(chromium.data_dir)
    return terminal


@pytest.fixture
def impostor(terminal, site):
    """Points the commands at a server whose /health and /shutdown the test writes."""

    def serve(health, shutdown=None):
        site.route(lambda _: (200, {}, json.dumps({"status": "ok", "connected": True, **health})), "/health")
        site.route(shutdown or (lambda _: (404, {}, "")), "/shutdown")
        site.visits.clear()

    terminal.env["CDP_PROXY_PORT"] = str(site.port)
    yield serve
    for path in ("/health", "/shutdown"):
        site.routes.pop(path, None)


def test_a_daemons_life(chosen, chromium):
    assert chosen.ok("status").verdict == chosen.ok("stop").verdict == {"status": "stopped"}
    notes = chosen.config.with_name("site-patterns")
    notes.mkdir()
    (notes / "example.com.md").touch()
    lines = chosen.ok("check-deps").out.splitlines()
    assert lines[-3].startswith("browser: ok (") and str(chromium.data_dir) in lines[-3]
    assert lines[-2].startswith("proxy: ready (") and "example.com" in lines[-1]
    first = chosen.ok("status").verdict["health"]
    assert first["connected"] and first["browser"]["verified"]
    chosen.ok("check-deps")
    assert chosen.health()["instanceId"] == first["instanceId"]
    restarted = chosen.ok("restart").verdict
    assert restarted["status"] == "ready" and restarted["health"]["instanceId"] != first["instanceId"]
    assert restarted["health"]["browser"]["source"] == "preference"
    assert chosen.ok("stop").verdict["status"] == "stopped"
    assert chosen.health() is None and chromium.process.poll() is None


def test_with_no_choice_check_deps_lists_browsers_and_starts_nothing(terminal):
    folder = data_dir(terminal.home / ".config/google-chrome")
    result = terminal.run("check-deps")
    assert result.code == 2 and str(folder) in result.out and "--launch" in result.out
    assert not terminal.daemons()


@pytest.mark.parametrize(
    ("words", "env", "cause"),
    [
        (["--browser", "edge"], {}, "--browser edge is invalid"),
        ([], {"WEB_ACCESS_BROWSER": "/"}, "Local State"),
        (["--launch"], {"CDP_PROXY_PORT": "http"}, "CDP_PROXY_PORT=http in the environment"),
        (["--timeout", "1s"], {}, "whole number"),
        (["--launch", "--browser", "chrome"], {}, "not allowed with"),
    ],
)
def test_bad_input_to_check_deps_is_named_and_starts_nothing(terminal, words, env, cause):
    result = terminal.run("check-deps", *words, **env)
    assert result.code == 1 and cause in result.out + result.err
    assert not terminal.daemons()


def test_a_daemon_on_another_browser_is_an_error_and_is_left_alone(terminal, chromium, tmp_path):
    (terminal.home / ".config").mkdir()
    (terminal.home / ".config/chromium").symlink_to(chromium.data_dir)
    terminal.ok("check-deps", "--browser", chromium.data_dir)
    instance = terminal.health()["instanceId"]
    terminal.ok("check-deps", "--browser", "Chromium")
    terminal.ok("check-deps")
    terminal.choose(data_dir(tmp_path / "other"))
    for words in ([], ["--launch"]):
        result = terminal.run("check-deps", *words)
        assert result.code == 1 and str(chromium.data_dir) in result.out and "cdp-proxy stop" in result.out
    assert terminal.health()["instanceId"] == instance
    browser = terminal.ok("restart").verdict["health"]["browser"]
    assert (browser["id"], browser["source"]) == (str(chromium.data_dir), "override")


def test_a_wrong_choice_is_mended_without_a_restart(terminal, chromium, tmp_path):
    terminal.choose(data_dir(tmp_path / "idle"))
    result = terminal.run("restart")
    assert result.code == 3 and result.verdict["status"] == "waitingAuthorization"
    result = terminal.run("check-deps")
    assert result.code == 1 and "not enabled" in result.out and "chrome://inspect" in result.out
    instance = terminal.health()["instanceId"]
    terminal.ok("browsers", "--use", chromium.data_dir)
    terminal.ok("check-deps")
    assert terminal.health()["instanceId"] == instance


def test_agent_tabs_keep_a_daemon_busy_until_forced(chosen, person):
    chosen.ok("check-deps")
    tab = chosen.api.open()
    for command in ("stop", "restart"):
        result = chosen.run(command)
        assert (result.code, result.out, result.verdict["status"]) == (2, "", "busy")
    assert tab.eval("1 + 1") == 2
    assert chosen.ok("stop", "--force").verdict["status"] == "stopped"
    eventually(lambda: tab.id not in person.tabs())


def test_commands_send_the_token(chosen):
    chosen.ok("check-deps", CDP_PROXY_TOKEN="s3cret")
    assert chosen.api.request("/health").status == 401
    for command in ("check-deps", "status", "stop"):
        result = chosen.run(command)
        assert result.code == 1 and "CDP_PROXY_TOKEN" in result.out + result.err
    chosen.ok("stop", CDP_PROXY_TOKEN="s3cret")


def test_serve_runs_in_the_foreground_and_yields_to_a_running_daemon(terminal, chromium):
    (terminal.home / "discovery").mkdir()
    (terminal.home / "discovery/__init__.py").write_text("raise SystemExit('shadowed')")
    first = terminal.start("serve", "--browser", chromium.data_dir)
    assert eventually(terminal.health)["pid"] == first.pid
    terminal.ok("serve")
    first.send_signal(signal.SIGTERM)
    assert finish(first).code == 0
    assert terminal.run("serve", "--browser", "edge").code == 1


def test_a_port_held_by_another_program_fails_every_command(chosen, site):
    for command in ("check-deps", "status", "stop", "restart", "serve", "doctor"):
        result = chosen.run(command, CDP_PROXY_PORT=site.port)
        assert result.code == 1 and str(site.port) in result.out + result.err, command


def test_a_daemon_that_cannot_start_says_why(chosen, tmp_path):
    (tmp_path / "aiohttp.py").write_text("raise SystemExit('aiohttp is broken')")
    result = chosen.run("check-deps", PYTHONPATH=tmp_path)
    assert result.code == 1 and "aiohttp is broken" in result.out


def test_a_daemon_with_no_instance_id_is_used_but_never_stopped(terminal, impostor, site):
    folder = data_dir(terminal.home / ".config/google-chrome")
    impostor({"browser": {"id": "chrome", "label": "Chrome"}})
    terminal.ok("check-deps", "--browser", folder)
    for command in ("stop", "restart"):
        result = terminal.run(command, "--force")
        assert (result.code, result.verdict["status"]) == (2, "conflict")
    assert {visit.path for visit in site.visits} == {"/health"}


def test_a_successor_is_never_stopped(terminal, impostor, site):
    def succeed(visit):
        assert json.loads(visit.body) == {"instanceId": "first"}
        impostor({"instanceId": "second"})
        return 202, {}, "{}"

    impostor({"instanceId": "first"}, succeed)
    assert terminal.ok("restart").verdict["status"] == "replaced"
    assert {visit.path for visit in site.visits} == {"/health"}
    impostor({"instanceId": "first"}, lambda _: (409, {}, '{"error": "Not me", "code": "conflict"}'))
    result = terminal.run("stop")
    assert (result.code, result.verdict["status"]) == (2, "conflict")


def test_a_daemon_in_maintenance_is_not_ready(terminal, impostor):
    impostor({"instanceId": "first", "maintenance": True})
    result = terminal.run("check-deps")
    assert result.code == 1 and "maintenance" in result.out


def test_usage_errors(terminal):
    result = terminal.run("stop", "--now")
    assert (result.code, result.verdict["status"]) == (2, "error")
    for words in ([], ["sotp"]):
        result = terminal.run(*words)
        assert result.code == 2 and "check-deps" in result.err


def test_browsers_lists_states_and_saves_a_choice(terminal, chromium):
    assert terminal.run("browsers").code == 1
    data_dir(terminal.home / ".config/chromium")
    data_dir(terminal.home / ".config/microsoft-edge", f"{free_port()}\n/x")
    terminal.config.write_text("# mine\nCDP_TAB_IDLE_TIMEOUT=5\n")
    assert terminal.run("browsers", "--use", "chrome").code == 1
    terminal.ok("browsers", "--use", chromium.data_dir)
    saved = f"# mine\nCDP_TAB_IDLE_TIMEOUT=5\nWEB_ACCESS_BROWSER={chromium.data_dir}\n"
    assert terminal.config.read_text() == saved
    states = [line.split("): ")[1] for line in terminal.ok("browsers").out.splitlines()]
    assert states == [f"listening on port {chromium.port}, chosen", "debugging not enabled", "offline"]


def test_doctor_passes_each_step_and_leaves_no_tab(chosen):
    steps = ["settings", "daemon", "connection", "open", "evaluate", "click", "screenshot"]
    lines = chosen.ok("doctor").out.splitlines()
    assert [line.split(" (")[0] for line in lines] == [f"{step}: ok" for step in steps]
    assert chosen.health()["managedTabs"] == 0


def test_doctor_gives_the_cure(terminal, tmp_path):
    result = terminal.run("doctor")
    assert result.code == 1 and "settings: FAILED" in result.out and "browsers --use" in result.out
    terminal.choose(data_dir(tmp_path / "gone", f"{free_port()}\n/x"))
    result = terminal.run("doctor")
    assert result.code == 1 and "connection: FAILED" in result.out and "cure: Start gone" in result.out


def test_skill_is_printed_and_installed_but_never_over_another(terminal):
    skill = resources.files("maintenance").joinpath("SKILL.md").read_text(encoding="utf-8")
    assert terminal.ok("skill").out == skill
    for _ in range(2):
        terminal.ok("skill", "--install", "~/skills/cdp-proxy")
    installed = terminal.home / "skills/cdp-proxy/SKILL.md"
    assert installed.read_text(encoding="utf-8") == skill
    installed.write_text("name: cooking")
    assert terminal.run("skill", "--install", installed.parent).code == 1
    assert installed.read_text() == "name: cooking"


def test_check_deps_on_a_running_daemon_imports_nothing_slow(chosen):
    chosen.ok("check-deps")
    command = [sys.executable, "-X", "importtime", "-P", "-m", "maintenance", "check-deps"]
    trace = subprocess.run(command, env=chosen.env, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in trace.splitlines()}
    assert "discovery.settings" in imported
    assert not imported & {"http.client", "ssl", "asyncio", "dataclasses", "subprocess", "platformdirs"}


def test_the_daemon_outlives_its_terminal_and_holds_no_folder_of_the_callers(chosen):
    chosen.ok("check-deps")
    daemon = psutil.Process(chosen.health()["pid"])
    assert os.getsid(daemon.pid) == daemon.pid and daemon.cwd() != str(chosen.home)
