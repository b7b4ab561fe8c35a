"""Who gets in, the key file, and starting the relay."""

import itertools
import json
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cdp_proxy.relay.server import admin
from cdp_proxy.relay.server.keys import MAX_PENDING
from tests.support.daemon import Client, free_port, isolated_env
from tests.support.relay import Relay, machine_key
from tests.support.waiting import TIMEOUT

KEY = "a-key-of-some-machine"


@pytest.fixture
def relay(tmp_path):
    with Relay(tmp_path) as relay:
        yield relay


def key_file(home):
    (path,) = home.rglob("relay-keys.json")
    return path


def as_machine(relay, key):
    return Client(relay.port, relay.prefix, {"Authorization": f"Bearer {key}"})


def refusal_to_start(home, *words):
    command = [sys.executable, "-P", "-m", "maintenance", "relay", "--port", str(free_port()), *words]
    done = subprocess.run(command, env=isolated_env(home), capture_output=True, text=True, timeout=TIMEOUT)
    assert done.returncode != 0 and "Traceback" not in done.stderr and done.stdout == ""
    return done.stderr


def test_a_wrong_or_missing_key_gets_401_and_nothing_else(relay):
    known = f"/instances/{relay.pair(KEY)}"
    routes = [*admin.RELAY_ROUTES, *((method, known + path) for method, path in admin.MACHINE_ROUTES)]
    routes += [("GET", f"{known}/api/health"), ("GET", "/instances/none/api/health"), ("GET", "/nothing")]
    wrong = [
        {},
        {"x-admin-key": ""},
        {"x-admin-key": "wr\xf6ng"},
        {"x-admin-key": KEY},
        {"Authorization": f"Bearer {KEY}"},
    ]
    replies = [
        Client(relay.port, relay.prefix, headers).request(path, method=method)
        for (method, path), headers in itertools.product(routes, wrong)
    ]
    assert {each.status for each in replies} == {401}
    assert len({each.body for each in replies}) == 1
    for method, path in (("GET", "/ws"), ("POST", "/events"), ("GET", "/inbox")):
        for client in (relay, as_machine(relay, "short"), as_machine(relay, relay.admin_key)):
            client.fails("unauthorized", path, method=method, protocol=1)
    assert relay.instances() == {}


def test_the_pending_list_is_bounded_and_keeps_who_came_first(relay):
    for number in range(MAX_PENDING):
        as_machine(relay, f"{KEY}-{number}").fails("unauthorized", "/events", "", name=f"desk\n{number}")
    assert "is full" in as_machine(relay, KEY).fails("unauthorized", "/events", "")["error"]
    listed = relay.request("/pending")
    assert [each["name"] for each in listed.json["pending"]] == [f"desk{number}" for number in range(MAX_PENDING)]
    assert KEY not in listed.text
    relay.pair(KEY)
    assert as_machine(relay, KEY).ok("/events", "", protocol=1)["link"]
    relay.ok("/admin/clear", "")
    assert [relay.ok("/")[count] for count in ("pending", "instances", "keys")] == [0, 0, 1]


def test_bad_input_is_named(relay):
    machine = f"/instances/{relay.pair(KEY)}"
    for code, path, body, word in [
        ("bad_request", "/keys", "{", "JSON"),
        ("bad_request", "/keys", "[]", "object"),
        ("bad_request", "/keys", {}, "key"),
        ("bad_request", "/keys", {"key": "short"}, "16"),
        ("bad_request", "/keys", {"key": KEY, "label": "\ud83d"}, "label"),
        ("bad_request", "/keys", {"key": KEY, "name": "x"}, "label"),
        ("bad_request", "/keys/remove", {}, "fingerprint"),
        ("bad_request", "/keys/remove", None, "POST"),
        ("unknown_key", "/keys/remove", {"fingerprint": "0"}, "no such key"),
        ("unknown_key", "/pending/allow", {"fingerprint": "0"}, "pending"),
        ("unknown_endpoint", "/pending/auto", {}, "/pending/auto"),
        ("unknown_instance", "/instances/none/events", None, "none"),
        ("bad_request", f"{machine}/events?since=x", None, "since"),
        ("bad_request", f"{machine}/request", {"method": "eval", "params": 1}, "params"),
        ("bad_request", f"{machine}/subscribe", {"topics": ["all"]}, "handoff"),
        ("bad_request", f"{machine}/response", None, "id"),
        ("machine_offline", f"{machine}/request", {"method": "targets"}, "not connected"),
    ]:
        assert word in relay.fails(code, path, body)["error"], path
    assert "protocol=1" in as_machine(relay, KEY).fails("bad_request", "/events", "", protocol=2)["error"]


def test_a_pasted_key_is_the_same_key(relay):
    assert relay.pair(KEY, "书房") == relay.pair(f" {KEY}\r\n")
    assert [each["label"] for each in relay.ok("/keys")["keys"]] == ["书房"]


def test_the_admin_key_is_made_once_and_only_hashes_are_stored(tmp_path):
    with Relay(tmp_path, admin_key="") as relay:
        relay.fails("unauthorized", "/")
        made = relay.headers["x-admin-key"] = relay.output.splitlines()[0].split()[-1]
        instance_id = relay.pair(KEY, "desk")
        relay.kill()
        relay.start()
        assert made not in relay.output
        assert [each["instanceId"] for each in relay.ok("/keys")["keys"]] == [instance_id]
    path = key_file(tmp_path)
    assert [each for each in tmp_path.rglob("*") if each.is_file()] == [path]
    assert path.stat().st_mode & 0o777 == 0o600
    assert json.loads(path.read_text())["version"] == 1
    assert made not in path.read_text() and KEY not in path.read_text()
    with Relay(tmp_path) as relay:
        relay.fails("unauthorized", "/", headers={"x-admin-key": made})


def test_the_key_file_survives_a_kill_in_mid_write(relay):
    chance, confirmed = random.Random(1), set()
    for attempt in range(4):
        killer = threading.Timer(chance.uniform(0.1, 0.3), relay.kill)
        confirmed.add(relay.pair(f"{KEY}-{attempt}"))
        killer.start()
        with pytest.raises(ConnectionError):
            for number in itertools.count():
                confirmed.add(relay.pair(f"{KEY}-{attempt}-{number}"))
        killer.join()
        relay.start()
        assert confirmed <= {each["fingerprint"] for each in relay.ok("/keys")["keys"]}


def test_a_write_that_fails_half_way_changes_nothing(relay, tmp_path):
    resource = pytest.importorskip("resource")
    relay.pair(KEY)
    before = key_file(tmp_path).read_bytes()
    resource.prlimit(relay.process.pid, resource.RLIMIT_FSIZE, (len(before), len(before)))
    assert "Nothing changed" in relay.fails("internal_error", "/keys", {"key": KEY + "-2"})["error"]
    assert key_file(tmp_path).read_bytes() == before
    assert relay.ok("/")["keys"] == 1


@pytest.mark.parametrize("text", ['{"version": 2, "keys": []}', '{"version": 1, "ke'])
def test_a_key_file_it_cannot_read_is_left_alone(tmp_path, text):
    with Relay(tmp_path) as relay:
        relay.pair(KEY)
    key_file(tmp_path).write_text(text)
    assert "format version 1" in refusal_to_start(tmp_path)
    assert key_file(tmp_path).read_text() == text


def test_it_does_not_start_unsafely_or_on_a_taken_port(relay, tmp_path):
    home = tmp_path / "other"
    assert "--tls-cert" in refusal_to_start(home, "--host", "0.0.0.0")
    assert "go together" in refusal_to_start(home, "--tls-cert", "none.pem")
    assert "none.pem" in refusal_to_start(home, "--tls-cert", "none.pem", "--tls-key", "none.pem")
    assert str(relay.port) in refusal_to_start(home, "--port", str(relay.port))


@pytest.mark.parametrize("base", ["/", "/a/b"])
def test_the_base_can_be_moved(tmp_path, base):
    with Relay(tmp_path, CDP_RELAY_BASE=base) as relay:
        assert relay.ok("/")["instances"] == 0
        assert "relay-base" in Client(relay.port).ok("/")


def test_a_machine_has_one_key_however_many_ask_at_once(tmp_path, terminal):
    with ThreadPoolExecutor(4) as pool:
        (key,) = set(pool.map(machine_key, [tmp_path / "home"] * 4))
    assert terminal.run("relay-key").out == key + "\n"
    assert next(tmp_path.rglob("machine.key")).stat().st_mode & 0o777 == 0o600
    assert machine_key(tmp_path / "other") != key
