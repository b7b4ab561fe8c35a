"""Real software to test on. Each is a context manager, so that the benchmarks can use it too."""

import contextlib
import sqlite3
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.support.site import Site

SOURCES = Path(__file__).parent.parent / "apps"
PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")


@dataclass
class WebApps:
    react: str  # a controlled form; submitting sets `window.saved`
    editors: str  # `window.quill` and `window.codemirror`, both holding old text
    components: str  # a Shoelace form
    checkout: str  # that form in a cross-site frame; submitting sets `window.order` in the outer page


@contextlib.contextmanager
def serve_web_apps():
    with tempfile.TemporaryDirectory() as built:
        subprocess.run(["node", "build.js", built], cwd=SOURCES, check=True)
        with Site(built) as site:
            pages = ("react", "editors", "components", "checkout")
            yield WebApps(*(site.url(f"/{page}.html", "apps.test") for page in pages))


@dataclass
class DjangoAdmin:
    """Holds "Product 01" to "Product 40", listed at `url("shop/product/")`."""

    port: int
    database: Path
    user = "admin"
    password = "correct horse"

    def url(self, path="", host="admin.test"):
        """Cookies belong to a host, so a new `host` is a visitor who has not logged in."""
        return f"http://{host}:{self.port}/admin/{path}"

    def product(self, number):
        with contextlib.closing(sqlite3.connect(self.database)) as database:
            database.row_factory = sqlite3.Row
            return dict(database.execute("select * from shop_product where id = ?", [number]).fetchone())

    @property
    def login_script(self):
        """Logs in from the login page without leaving it, for a test that is about something else."""
        return f"""(async () => {{
            const body = new FormData(document.forms[0]);
            body.set("username", "{self.user}");
            body.set("password", "{self.password}");
            return (await fetch(location.href, {{method: "POST", body}})).redirected;
        }})()"""


@contextlib.contextmanager
def serve_django_admin():
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "shop.sqlite3"
        script = SOURCES / "admin_site" / "serve.py"
        command = [sys.executable, script, database, DjangoAdmin.user, DjangoAdmin.password]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                yield DjangoAdmin(int(server.stdout.readline()), database)
            finally:
                server.terminate()


def serve_python_docs():
    """A `Site`: `url("/library/stdtypes.html")`."""
    assert PYTHON_DOCS.exists(), "install python3.11-doc"
    return Site(PYTHON_DOCS)
