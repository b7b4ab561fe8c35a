"""The OpenAPI document is valid and true, its reference is current, and no request drawn from it gets a 500."""

import itertools
import json
import os
from urllib.parse import quote

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from cdp_proxy.operations.catalogue import OPERATIONS
from scripts.api_reference import REFERENCE, reference
from tests.support.chromium import Chromium, Screen
from tests.support.daemon import Daemon
from tests.support.waiting import TIMEOUT

SEED = int(os.environ.get("FUZZ_SEED", 1))
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 6))
PAGE = """<title>Fuzz</title><h1>Heading</h1><p>Words</p><input id=field autofocus><input id=file type=file>
<button id=button>Go</button><select><option>A</select><iframe srcdoc="<button>Inner</button>"></iframe>"""
LOCATORS = ("locator", "within", "selector", "from", "to", "gone")
WAITS = ("timeout", "waitMs", "grace", "idle")
SHORT_WAIT_MS = 120


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    with Screen() as screen, Chromium(folder / "browser", screen) as browser:  # noqa: SIM117
        with Daemon(folder / "home", browser, CDP_HANDOFF_MAX_ATTEMPTS=1000) as daemon:
            yield daemon


@pytest.fixture(scope="module")
def document(daemon):
    return daemon.ok("/openapi.json")


@pytest.fixture(scope="module")
def schema(document):
    return schemathesis.openapi.from_dict(document)


def test_the_document_is_valid_and_lists_every_endpoint(daemon, document, schema):
    schema.validate()
    assert document["openapi"].startswith("3.1")
    described = {f"{method.upper()} {path}" for path, methods in document["paths"].items() for method in methods}
    assert described == set(daemon.fails("unknown_endpoint", "/nothing")["endpoints"])


def test_the_reference_is_current():
    assert REFERENCE.read_text("utf-8") == reference(), "Run: python scripts/api_reference.py"


class Stage:
    """Keeps drawn arguments on the test's own site and folder, and swaps in values that reach the handlers."""

    def __init__(self, daemon, site, folder):
        self.daemon, self.folder = daemon, folder
        self.url = site.page(PAGE)
        self.upload = folder / "upload.txt"
        self.upload.write_text("upload")
        self.tab = self.handoff = None
        self.visits = itertools.count()

    def prepare(self, name):
        if self.tab is None or name == "close":
            self.tab = self.daemon.open(self.url)
        if name in ("back", "forward"):
            self.tab.ok("/navigate", f"{self.url}?{next(self.visits)}")
        if name == "forward":
            self.tab.ok("/back")
        if name == "dialog":
            self.tab.request("/eval", "prompt()")
        if name in ("handoffStatus", "handoffAnswer"):
            self.handoff = self.tab.ok("/handoff", "")["handoffId"]

    def adapt(self, arguments, real):
        """`real` also replaces what a page could never match, and gives the call time to succeed."""
        adapted = {name: self._confined(name, value) for name, value in arguments.items()}
        for name in WAITS:
            if str(adapted.get(name)).isdecimal() and len(str(adapted[name])) < 8:
                adapted[name] = min(int(adapted[name]), SHORT_WAIT_MS)
        adapted.setdefault("timeout", SHORT_WAIT_MS)
        known = {"target": self.tab.id} | (self._real_values() if real else {})
        adapted |= {name: value for name, value in known.items() if name in adapted and value is not None}
        return adapted

    def _real_values(self):
        return dict.fromkeys(LOCATORS, "#button") | {
            "timeout": TIMEOUT * 1000,
            "gone": "#absent",
            "selector": "#file",
            "files": [str(self.upload)],
            "file": str(self.folder / "capture"),
            "fields": {"#field": "text"},
            "text": "Words",
            "keys": "Tab",
            "url": self.url,
            "js": "true",
            "expression": "document.title",
            "id": self.handoff,
            "mode": "notify",
        }

    def _confined(self, name, value):
        if name == "url":
            return f"{self.url}?{quote(str(value), errors='replace')}"
        if name == "file":
            return f"{self.folder}/drawn-{str(value).replace('/', '_')}"
        if name == "files" and isinstance(value, list):
            return [self._confined("file", each) if isinstance(each, str) else each for each in value]
        if name in ("expression", "js"):  # a string or a syntax error, so that it can send the tab nowhere
            return json.dumps(str(value)) if len(str(value)) % 2 else f") {value}"
        if name == "steps" and isinstance(value, list):
            return [self.adapt(step, False) if isinstance(step, dict) else step for step in value]
        return value


def arguments_of(case, operation):
    query = dict(case.query or {})
    if not isinstance(case.body, str | bytes | int | float | list | dict | None):  # no body was drawn
        return query
    if isinstance(operation.body, str):
        return query | {operation.body: case.body}
    return query | (case.body if isinstance(case.body, dict) else {})


def put_arguments(case, operation, arguments):
    case.query = {name: value for name, value in arguments.items() if name not in operation.body_names}
    if isinstance(operation.body, str):
        case.body = arguments.get(operation.body, case.body)
    elif isinstance(case.body, dict):
        case.body = {name: arguments[name] for name in case.body}


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.long
def test_no_drawn_request_gets_a_500_or_an_undescribed_reply(name, daemon, schema, site, tmp_path):
    operation, stage, statuses = OPERATIONS[name], Stage(daemon, site, tmp_path), []
    steps = [each for each in OPERATIONS.values() if each.batch and each.name not in ("close", "handoff")]

    def send(data, mode, real):
        case = data.draw(schema.find_operation_by_id(name).as_strategy(mode))
        stage.prepare(name)
        arguments = arguments_of(case, operation)
        if name == "batch" and mode is GenerationMode.POSITIVE:
            step = data.draw(st.sampled_from(steps))
            drawn = data.draw(schema.find_operation_by_id(step.name).as_strategy())
            arguments["steps"] = [{"op": step.name} | arguments_of(drawn, step)]
        if real:
            arguments = {"wait": {"text": ""}, "close": {"target": ""}}.get(name, {}) | arguments
            case.body = case.body | {"text": ""} if name == "wait" else case.body
        put_arguments(case, operation, stage.adapt(arguments, real))
        response = case.call(f"http://127.0.0.1:{daemon.port}", session=session, timeout=3 * TIMEOUT)
        statuses.append(response.status_code)
        assert response.status_code != 500 and b'"internal_error"' not in response.content, response.content
        case.validate_response(response, checks=[content_type_conformance, response_schema_conformance])

    with requests.Session() as session:
        session.trust_env = False
        try:
            for mode, real in ((GenerationMode.POSITIVE, True), *((each, False) for each in GenerationMode)):
                bounded = settings(
                    max_examples=EXAMPLES // 3 if real else EXAMPLES,
                    deadline=None,
                    database=None,
                    phases=[Phase.generate],
                    suppress_health_check=list(HealthCheck),
                )
                seed(SEED)(bounded(given(data=st.data(), mode=st.just(mode), real=st.just(real))(send)))()
        finally:
            daemon.close_agent_tabs()
    assert min(statuses) < 300, f"no request got through to the end of {name}"


@pytest.mark.parametrize("name", ["\ud800", "a\0b"], ids=["half a character", "NUL"])
def test_a_path_that_no_file_can_have_is_a_bad_request(name, daemon, tmp_path):
    tab, path = daemon.open(), f"{tmp_path}/{name}"
    tab.fails("bad_request", "/setFiles", {"selector": "input", "files": [path]})
    for op in ("screenshot", "pdf"):
        tab.fails("bad_request", "/batch", [{"op": op, "file": path}])
