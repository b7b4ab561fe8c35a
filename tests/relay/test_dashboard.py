import contextlib

import pytest

from tests.support.challenge import challenged_page
from tests.support.chromium import Chromium
from tests.support.dashboard import Dashboard
from tests.support.relay import Relay, dialling_daemon, machine_key, paired_daemon
from tests.support.waiting import eventually

RED_PAGE = "<title>Red</title><body style='background: red'>"


@pytest.fixture(scope="module")
def desktop(screen, tmp_path_factory):
    with Chromium(tmp_path_factory.mktemp("desktop"), screen) as chromium:
        yield chromium


@pytest.fixture
def relay(tmp_path):
    with Relay(tmp_path / "relay") as relay:
        yield relay


@contextlib.contextmanager
def signed_in(desktop, relay):
    with Dashboard(desktop, relay.port) as dashboard:
        dashboard.sign_in(relay.admin_key)
        dashboard.sees("Paired keys")
        yield dashboard


@pytest.fixture
def dashboard(desktop, relay):
    with signed_in(desktop, relay) as dashboard:
        yield dashboard


@pytest.fixture
def far(relay, headless, tmp_path):
    with paired_daemon(relay, tmp_path / "far", headless, label="far") as daemon:
        yield daemon


def test_it_asks_for_the_admin_key_under_any_base(desktop, tmp_path):
    with Relay(tmp_path, CDP_RELAY_BASE="/") as relay, Dashboard(desktop, relay.port) as dashboard:
        dashboard.sign_in("wrong")
        dashboard.sees("That is not the admin key.")
        dashboard.sign_in(relay.admin_key)
        dashboard.sees("No machines yet")


def test_a_pending_key_is_allowed_and_then_removed(relay, dashboard, tmp_path):
    with dialling_daemon(relay.url, tmp_path / "new") as daemon:
        fingerprint = daemon.ok("/health")["relay"]["instanceId"]
        eventually(lambda: dashboard.each(".pending code") == [fingerprint])
        dashboard.press_button("Allow")
        dashboard.sees("WebSocket", ".machines")
        dashboard.sees("No agent tabs")
        assert list(relay.instances()) == [fingerprint]
        assert dashboard.problems() == []
        dashboard.click("summary", "Paired keys (1)")
        dashboard.press_button("Remove")
        dashboard.sees("No machines yet")
        assert relay.instances() == {}
        assert dashboard.each(".machine, #controls button") == []


def test_a_key_is_added_and_then_shown_only_as_a_fingerprint(relay, dashboard, tmp_path):
    key = machine_key(tmp_path / "new")
    dashboard.click("summary", "Add a key")
    dashboard.click("[name=key]")
    dashboard.type("short")
    dashboard.press("Enter")
    dashboard.sees("16 to 200", "#notices")
    dashboard.js("document.activeElement.select()")
    dashboard.type(f" {key} ")
    dashboard.press("Tab")
    dashboard.type("<b>书房</b>")
    dashboard.press_button("Add key")
    eventually(lambda: dashboard.each(".machines .naming") == ["<b>书房</b>\noffline"])
    assert dashboard.each("[name=key]", "e.value") == [""]
    assert key not in dashboard.js("document.body.outerHTML")
    with dialling_daemon(relay.url, tmp_path / "new", CDP_RELAY_TRANSPORT="http"):
        dashboard.sees("long poll", ".machines")


def test_a_machine_shows_only_what_came_through_the_relay(far, dashboard, site):
    far.open(site.page("<title>Private</title>")).ok("/info")
    far.remote.open(site.page(RED_PAGE))
    eventually(lambda: dashboard.picture_colours() == [[1, 0, 0]])
    assert dashboard.each(".card h3") == ["Red"]
    assert dashboard.each(".feed code") == ["new"]
    dashboard.click("[name=body]")
    dashboard.type(site.page("<h1>Otters</h1><p>They hold hands."))
    dashboard.click(".operation button.primary")
    dashboard.sees("They hold hands.", ".reply")
    assert dashboard.problems() == []


def test_its_controls_work_in_its_own_pause_and_not_in_the_machines(far, dashboard, site):
    tab = far.remote.open(site.page(RED_PAGE))
    far.ok("/pause", "")
    dashboard.sees("can be resumed only there")
    dashboard.press_button("Close")
    dashboard.sees("paused all agents", "#notices")
    assert tab.request("/dashboard/thumbnail").status == 204
    far.ok("/resume", "")
    dashboard.press_button("Pause agents")
    dashboard.sees("until you resume")
    tab.fails("paused", "/close")
    dashboard.press_button("Close")
    dashboard.sees("No agent tabs")
    dashboard.press_button("Run self-check")
    eventually(lambda: dashboard.each(".selfcheck li", "e.dataset.tone") == ["good"] * 5)


def test_a_handoff_on_a_machine_that_is_not_shown_is_noticed_and_pasted(relay, far, desktop, site, tmp_path):
    tab = far.remote.open(challenged_page(site))
    tab.fails("web_cloudflare_handoff_unavailable", "/handoff", "")
    with paired_daemon(relay, tmp_path / "near", label="near"), signed_in(desktop, relay) as dashboard:
        dashboard.click(".choices label", "near")
        dashboard.sees("Not connected", ".pill")
        asked = eventually(lambda: tab.request("/handoff", "").json.get("handoffId"))
        dashboard.click(".choices label", "needs you")
        assert dashboard.js("document.title") == "(1) Needs you · cdp-proxy"
        dashboard.click("[name=pasted]")
        dashboard.type("The article, 全文")
        for machine in ("near", "far"):
            dashboard.click(".choices label", machine)
        dashboard.press_button("Send to the agent")
        ended = far.remote.ok("/handoff", id=asked, waitMs=20000)
        assert (ended["status"], ended["text"]) == ("pasted", "The article, 全文")
        eventually(lambda: dashboard.js("document.title") == "cdp-proxy")
        assert dashboard.problems() == []


def test_it_outlives_the_relay(relay, far, dashboard):
    dashboard.sees("No agent tabs")
    relay.kill()
    dashboard.sees("The relay does not answer")
    relay.start()
    eventually(relay.instances)
    far.remote.open()
    eventually(lambda: dashboard.each(".feed code") == ["new"])
    dashboard.sees("Connected", ".pill")


def test_more_dashboards_on_different_machines_than_the_browser_has_connections(relay, far, desktop):
    for number in range(6):
        relay.pair(f"key-of-machine-number-{number}", f"machine {number}")
    with contextlib.ExitStack() as stack:
        for label in (*(f"machine {number}" for number in range(6)), "far"):
            dashboard = stack.enter_context(signed_in(desktop, relay))
            dashboard.click(".choices label", label)
        dashboard.sees("No agent tabs")
        far.remote.open()
        eventually(lambda: dashboard.each(".feed code") == ["new"])
