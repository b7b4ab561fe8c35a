import multiprocessing
import os
import subprocess

import pytest

from cdp_proxy.connection import session
from discovery.endpoint import Endpoint
from tests.support.apps import serve_django_admin, serve_python_docs, serve_web_apps
from tests.support.chromium import Chromium, Person, Screen
from tests.support.commands import Terminal
from tests.support.daemon import Daemon, Tab, isolated_env
from tests.support.fake_socket import FakeSocket
from tests.support.processes import fork_from_now_on
from tests.support.site import Site
from tests.support.waiting import eventually


def pytest_configure():
    fork_from_now_on()


@pytest.fixture(autouse=True)
def keep_pure_tests_pure(request, monkeypatch):
    if request.node.get_closest_marker("pure"):
        for module, name in ((subprocess, "Popen"), (multiprocessing.process.BaseProcess, "start")):
            monkeypatch.setattr(module, name, lambda *_, **__: pytest.fail("A pure test starts no process."))


@pytest.fixture(scope="session")
def screen():
    with Screen() as screen:
        yield screen


@pytest.fixture(scope="session")
def site():
    with Site() as site:
        yield site


@pytest.fixture(scope="session")
def chromium(screen, tmp_path_factory):
    with Chromium(tmp_path_factory.mktemp("browser"), screen, lean=False) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def person(chromium):
    with Person(chromium) as person:
        yield person


@pytest.fixture(scope="session")
def persons_tab(person, site):
    """The address and id of the tab that the person keeps in front."""
    url = site.page("<title>My mail</title><textarea autofocus></textarea>", host="mail.test")
    return url, person.open(url)


@pytest.fixture(scope="session")
def shared_daemon(chromium, tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("home"), chromium) as daemon:
        yield daemon


@pytest.fixture(scope="session")
def headless(tmp_path_factory):
    with Chromium(tmp_path_factory.mktemp("headless")) as chromium:
        yield chromium


@pytest.fixture
def undisturbed(person, persons_tab):
    """A test that ends with the person's tab not in front fails."""
    url, target = persons_tab
    yield
    try:
        eventually(lambda: url in person.front_urls(), 2)
    except AssertionError:
        person.send("Target.activateTarget", targetId=target)
        raise


@pytest.fixture
def api(shared_daemon, persons_tab, request):
    """The daemon on a headed browser, with no agent tab open."""
    shared_daemon.close_agent_tabs()
    request.addfinalizer(shared_daemon.close_agent_tabs)  # after the check, as closing changes the front tab
    request.getfixturevalue("undisturbed")
    return shared_daemon


@pytest.fixture
def visit(shared_daemon, undisturbed):
    """For a table of pages that are only looked at: one tab shows them all, at a third of the cost of a tab each.

    Gives the tab and the navigation's reply.
    """

    def navigate(url):
        kept = shared_daemon.ok("/targets", agent="visitor")
        tab = Tab(shared_daemon, kept[0]["targetId"]) if kept else shared_daemon.open(agent="visitor")
        return tab, tab.ok("/navigate", url, wait="interactive")

    return navigate


@pytest.fixture
def open_page(api, site):
    """Serves the HTML and opens it in an agent tab."""
    return lambda html, **options: api.open(site.page(html, **options))


@pytest.fixture(scope="session")
def web_apps():
    with serve_web_apps() as apps:
        yield apps


@pytest.fixture(scope="session")
def django_admin():
    with serve_django_admin() as admin:
        yield admin


@pytest.fixture(scope="session")
def python_docs():
    with serve_python_docs() as docs:
        yield docs


@pytest.fixture
def terminal(tmp_path):
    """Runs cdp-proxy commands, and afterwards ends the daemons that they started."""
    with Terminal(tmp_path / "home") as terminal:
        yield terminal


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """Gives this process an empty home folder and none of the real user's settings."""
    home = tmp_path / "home"
    for name in os.environ.keys() - isolated_env(home).keys():
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    return home


@pytest.fixture
async def wire(monkeypatch):
    """A connection, and the fake socket under it."""
    monkeypatch.setattr(session, "WebSocket", FakeSocket)
    connection = session.Connection(Endpoint("ws://unused", 9222))
    return connection, connection._socket
