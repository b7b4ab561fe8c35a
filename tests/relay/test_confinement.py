"""What a remote caller cannot do. `private` stands for a service on the machine's own loopback."""

import json
import signal

import pytest

from tests.support.chromium import Chromium, Person
from tests.support.daemon import Tab
from tests.support.relay import Relay, paired_daemon
from tests.support.site import Site
from tests.support.waiting import eventually

EVERY_HOST_IS_HERE = "--host-resolver-rules=MAP * 127.0.0.1"


@pytest.fixture(scope="module")
def browser(screen, tmp_path_factory):
    with Chromium(tmp_path_factory.mktemp("browser"), screen, flags=[EVERY_HOST_IS_HERE]) as browser:
        yield browser


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    with Relay(tmp_path_factory.mktemp("relay")) as relay:
        yield relay


@pytest.fixture(scope="module")
def machine(relay, browser, site, tmp_path_factory):
    allowed = f"http://127.0.0.1:{site.port}"
    with paired_daemon(relay, tmp_path_factory.mktemp("home"), browser, CDP_RELAY_ALLOW=allowed) as daemon:
        yield daemon


@pytest.fixture
def remote(machine):
    yield machine.remote
    machine.ok("/resume", "")
    machine.close_agent_tabs()


@pytest.fixture
def private():
    """A test fails if any request reaches it."""
    with Site() as private:
        private.address = private.page("<title>Private</title>secret", path="/secret", host="127.0.0.1")
        yield private
        assert private.visits == []


def redirect(site, url):
    return site.page("", 302, {"Location": url})


def test_only_tabs_opened_through_the_relay_are_seen_or_used(machine, remote, browser, site):
    local = machine.open(site.page("<title>Local</title>"), agent="same")
    mine = remote.open(site.page("<title>Mine</title>"), agent="same")
    (persons,) = [each["targetId"] for each in machine.ok("/targets") if not each["managed"]]
    assert [each["targetId"] for each in remote.ok("/targets")] == [mine.id]
    assert [each["targetId"] for each in remote.ok("/dashboard/state")["tabs"]] == [mine.id]
    for target in (local.id, persons):
        other = Tab(remote, target)
        for path in ("/info", "/screenshot", "/snapshot", "/read", "/close", "/activate", "/reload", "/downloads"):
            other.fails("forbidden", path)
        for path in ("/eval", "/navigate", "/handoff"):
            other.fails("forbidden", path, "a.test")
        other.fails("forbidden", "/batch", [{"op": "info"}])
        assert other.request("/dashboard/thumbnail").body == b""
    assert remote.ok("/close", agent="same") == {"success": True, "closed": 1}
    assert local.ok("/info")["title"] == "Local"


def test_a_frame_of_a_local_tab_is_no_way_in(machine, remote, site):
    local = machine.open(site.page(f'<iframe src="{site.page("inner", host="b.test")}"></iframe>'), wait="complete")
    (frame,) = local.ok("/frames")
    Tab(remote, frame["frameId"]).fails("forbidden", "/eval", "1")


def test_only_web_addresses_are_opened(remote, site, tmp_path):
    (tmp_path / "note.txt").write_text("secret")
    tab = remote.open(site.page("<title>Here</title>"))
    for url in (
        (tmp_path / "note.txt").as_uri(),
        "data:text/html,hello",
        "DATA:text/html,hello",
        "chrome://version",
        "about:version",
        "about:srcdoc",
        "view-source:" + site.page("x"),
        f"blob:{site.url('/1')}",
    ):
        remote.fails("forbidden", "/new", url)
        remote.fails("forbidden", "/fetch", url)
        tab.fails("forbidden", "/navigate", url)
        tab.fails("forbidden", "/batch", [{"op": "navigate", "url": url}])
    assert tab.ok("/info")["title"] == "Here"
    eventually(lambda: len(remote.ok("/targets")) == 1)


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "a.localhost.", "0x7f.1", "2130706433", "[::ffff:127.0.0.1]", "loop.test"]
)
def test_loopback_is_refused_however_it_is_reached(remote, site, private, host):
    url = private.url("/secret", host)
    for address in (url, redirect(site, url)):
        assert "CDP_RELAY_ALLOW" in remote.fails("forbidden", "/new", address)["error"]
        remote.fails("forbidden", "/fetch", address)
        steps = [{"op": "new"}, {"op": "navigate", "url": address}, {"op": "read"}]
        assert remote.fails("forbidden", "/batch", steps)["failedAt"] == 1


def test_a_fetch_of_many_refuses_only_the_forbidden(remote, site, private):
    good, bad = site.page("<h1>Open to all</h1>"), [private.address, redirect(site, private.address)]
    lines = {each["url"]: each for each in map(json.loads, remote.ok("/fetch", "\n".join([*bad, good])).splitlines())}
    assert [lines[url]["code"] for url in bad] == ["forbidden", "forbidden"]
    assert "Open to all" in lines[good]["markdown"]


def test_a_listed_origin_is_open_and_its_neighbours_are_not(remote, site):
    assert "Listed" in remote.ok("/fetch", site.page("<h1>Listed</h1>", host="127.0.0.1"))
    remote.fails("forbidden", "/fetch", site.page("x", host="localhost"))


def test_frames_that_a_page_makes_itself_keep_working(remote, site):
    tab = remote.open(
        site.page("""<iframe srcdoc="from srcdoc"></iframe><iframe src="data:text/html,from data"></iframe>
        <iframe id=blank></iframe><iframe id=made></iframe><script>
        blank.contentDocument.body.textContent = "from blank";
        made.src = URL.createObjectURL(new Blob(["from blob"], {type: "text/html"}));</script>"""),
        wait="complete",
    )
    for kind in ("srcdoc", "data", "blank", "blob"):
        tab.ok("/wait", {"text": f"from {kind}"}, timeout=5000)
    assert tab.ok("/screenshot").startswith(b"\x89PNG")


def test_a_service_worker_starts_in_local_and_remote_tabs(machine, remote, site):
    script = site.page("", headers={"Content-Type": "text/javascript"}, host="127.0.0.1")
    for scope, client in (("/local/", machine), ("/remote/", remote)):
        tab = client.open(site.page("x", host="127.0.0.1"))
        registered = tab.eval(f"(await navigator.serviceWorker.register('{script}', {{scope: '{scope}'}})).scope")
        assert registered.endswith(scope)


def test_a_script_cannot_send_the_tab_to_the_dashboard_or_another_local_page(machine, remote, site, private):
    for url in (f"http://localhost:{machine.port}/", private.address, private.url("/secret", "loop.test")):
        tab = remote.open(site.page("start"))
        tab.eval(f"setTimeout(() => location = {json.dumps(url)}); 0")
        eventually(lambda url=url: url in [each["url"] for each in remote.ok("/targets")])
        reply = tab.request("/eval", "location.origin")
        assert reply.status == 403 or (reply.json == {"value": "null"} and "loop.test" in url)
        assert b"secret<" not in tab.request("/read").body
        tab.ok("/navigate", site.page("<title>Back</title>"))
        assert tab.ok("/info")["title"] == "Back"


def test_frames_requests_and_workers_of_a_page_do_not_reach_loopback(machine, remote, site, private):
    worker = f"fetch('{private.address}', {{mode: 'no-cors'}}).then(() => 'reached', () => 'stopped').then(postMessage)"
    inner = site.page(f'<img src="{private.address}">', host="b.test")
    frames = [private.address, f"http://localhost:{machine.port}/", inner]
    tab = remote.open(site.page("".join(f'<iframe src="{url}"></iframe>' for url in frames)), wait="complete")
    outcomes = tab.eval(f"""Promise.all([
        fetch("{private.address}", {{mode: "no-cors"}}).then(() => "reached", () => "stopped"),
        new Promise(done => new Worker(URL.createObjectURL(new Blob([{json.dumps(worker)}])))
            .onmessage = event => done(event.data))])""")
    assert outcomes == ["stopped", "stopped"]
    for frame in tab.ok("/frames")[:2]:
        tab.fails("forbidden", "/eval", "1", frame=frame["frameId"])


def test_websockets_reach_the_web_and_listed_origins_but_not_loopback(remote, site, private):
    site.page("", path="/socket")
    closed = ["127.0.0.1", "127.9.9.9", "localhost", "a.localhost.", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"]
    open_ = [f"{host}:{site.port}" for host in ("127.0.0.1", "a.b.c.test")]
    urls = [f"ws://{host}:{private.port}/secret" for host in closed] + [f"ws://{host}/socket" for host in open_]
    tab = remote.open(site.page("x"))
    tab.eval(f"for (const url of {json.dumps(urls)}) new WebSocket(url); 0")
    eventually(lambda: {each.headers["host"] for each in site.visits if each.path == "/socket"} == set(open_))


@pytest.mark.parametrize(
    ("html", "options"),
    [
        ('<a href="#" onclick="window.open(\'URL\')">go</a>', {}),
        ("<a href=\"#\" onclick=\"window.open('URL', '', 'noopener')\">go</a>", {}),
        ('<a href="URL" target="_blank">go</a>', {}),
        ('<a href="URL">go</a>', {"button": "middle"}),
    ],
)
def test_a_popup_is_confined_from_its_first_request(remote, site, private, html, options):
    by_name = private.url("/secret", "loop.test")
    for url in (private.address, redirect(site, by_name)):
        tab = remote.open(site.page(html.replace("URL", url)))
        popup = Tab(remote, tab.ok("/clickAt", "a", **options)["newTab"]["targetId"])
        eventually(lambda popup=popup: popup.request("/reload").status == 403)
    tab = remote.open(site.page(html.replace("URL", site.page("A harmless pop-up"))))
    Tab(remote, tab.ok("/clickAt", "a", **options)["newTab"]["targetId"]).ok("/wait", {"text": "harmless"})


def test_the_persons_own_tabs_still_reach_loopback(remote, browser, site):
    remote.open(site.page("confined"))
    with Person(browser) as person, Site() as own:
        target = person.open(own.page("<title>Mine</title>", host="127.0.0.1"))
        eventually(lambda: person.tabs()[target]["title"] == "Mine")
        person.close_tab(target)


def test_no_file_goes_in_or_out(remote, site, tmp_path):
    source, sink = tmp_path / "in.txt", tmp_path / "out.png"
    source.write_text("secret")
    tab = remote.open(site.page("<input type=file>"))
    upload = {"selector": "input", "files": [str(source)]}
    tab.fails("forbidden", "/setFiles", upload)
    tab.fails("forbidden", "/screenshot", file=sink)
    tab.fails("forbidden", "/pdf", file=sink)
    for step in ({"op": "setFiles", **upload}, {"op": "screenshot", "file": str(sink)}):
        assert tab.fails("forbidden", "/batch", [{"op": "eval", "expression": "1"}, step])["results"] == []
    assert not sink.exists()
    assert tab.eval("document.querySelector('input').files.length") == 0


def test_downloads_leave_no_file(machine, remote, browser, site):
    attachment = site.page("data", headers={"Content-Disposition": "attachment; filename=a.txt"})
    tab = remote.open(site.page("x"))
    tab.ok("/navigate", attachment)
    assert [each["state"] for each in tab.ok("/downloads", done=1)["downloads"]] == ["canceled"]

    late = remote.open(site.page("x"))
    late.eval("""setTimeout(() => Object.assign(document.createElement("a"),
        {download: "late.txt", href: URL.createObjectURL(new Blob(["data"]))}).click(), 1500); 0""")
    machine.process.send_signal(signal.SIGSTOP)  # too late to cancel it
    try:
        eventually((browser.downloads / "late.txt").exists, 8)
    finally:
        machine.process.send_signal(signal.SIGCONT)
    eventually(lambda: not any(browser.downloads.iterdir()))
    (download,) = late.ok("/downloads", done=1)["downloads"]
    assert download["state"] == "canceled" and "path" not in download


def test_a_local_handoff_is_out_of_reach(machine, remote, site):
    local = machine.open(site.page("Log in"))
    handoff = local.ok("/handoff", "Please log in")["handoffId"]
    remote.fails("forbidden", "/handoff", id=handoff)
    remote.fails("forbidden", "/handoff/answer", "text", id=handoff, answer="paste")
    remote.fails("forbidden", "/dashboard/show", "", id=handoff)
    assert remote.ok("/dashboard/state")["handoffs"] == []
    assert machine.ok("/handoff/answer", "text", id=handoff, answer="paste")["status"] == "pasted"


def test_no_shutdown_and_no_resume_of_a_local_pause(machine, remote):
    remote.fails("forbidden", "/shutdown", {"instanceId": machine.ok("/health")["instanceId"], "force": True})
    remote.ok("/pause", "")
    machine.fails("paused", "/targets")
    assert remote.ok("/resume", "") == {"paused": False}
    machine.ok("/pause", "")
    remote.ok("/pause", "")
    remote.fails("forbidden", "/resume", "")
    remote.fails("paused", "/targets")
    remote.fails("paused", "/selfcheck", "", headers={"Sec-Fetch-Site": "same-origin"})
    machine.ok("/resume", "")
    assert remote.ok("/targets") == []


def test_health_and_events_say_nothing_of_local_work(relay, machine, remote, browser, site):
    local = machine.open(site.page("x"), agent="local-agent")
    mine = remote.open(site.page("x"), agent="remote-agent")
    path = f"/instances/{machine.instance_id}/events"
    events = eventually(lambda: mine.id in (text := relay.request(path).text) and text)
    assert local.id not in events and "local-agent" not in events
    health = remote.request("/health")
    assert health.json["managedTabs"] == 1
    assert not {"pid", "chromePort", "relay"} & health.json.keys()
    assert str(browser.data_dir) not in health.text + events


def test_a_missing_browser_is_reported_without_its_path(relay, tmp_path):
    with paired_daemon(relay, tmp_path / "home", WEB_ACCESS_BROWSER=tmp_path / "profile") as daemon:
        assert str(tmp_path) in daemon.fails("browser_unavailable", "/targets")["error"]
        assert str(tmp_path) not in str(daemon.remote.fails("browser_unavailable", "/targets"))
        assert str(tmp_path) not in daemon.remote.request("/selfcheck", "").text
