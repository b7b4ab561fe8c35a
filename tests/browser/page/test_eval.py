from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.waiting import eventually

VALUES = {
    "0": 0,
    "''": "",
    "false": False,
    "null": None,
    "-0": 0,
    "NaN": "NaN",
    "10n ** 20n": "100000000000000000000",
    "{a: 1, b: [2]}": {"a": 1, "b": [2]},
    "{ let a = 2; a * 2 }": 4,
    "Promise.resolve(5)": 5,
    "await Promise.resolve(5) + 1": 6,
    "const x = await 3; return x * 2": 6,
    "(async () => ({at: new Date(0)}))()": {"at": "1970-01-01T00:00:00.000Z"},
    "new Map([['a', new Set([1])]])": {"a": [1]},
    "new Map([[1, 2]])": [[1, 2]],
    "new RangeError('far')": {"name": "RangeError", "message": "far"},
    "[undefined, /a/g, new Uint8Array([7]), 1n]": [None, "/a/g", [7], "1"],
    "new DOMRect(1, 2, 3, 4)": {"x": 1, "y": 2, "width": 3, "height": 4, "top": 2, "right": 4, "bottom": 6, "left": 1},
    "const shared = [1]; [shared, shared]": [[1], [1]],
    "JSON.parse('{\"__proto__\": 1}')": {"__proto__": 1},
    "'x' // a comment": "x",
}
ERRORS = {
    "Promise.reject(new TypeError('no'))": "TypeError: no",
    "throw 0": "0",
    "throw {reason: 'why'}": "why",
    "1 +": "SyntaxError",
    "'use strict'; undeclared = 1": "ReferenceError",
    "nothing.here": "ReferenceError: nothing is not defined",
    "document.body": "DOM node",
    "({list: [document.body]})": "DOM node (HTMLBodyElement) at list.0",
    "const loop = {}; loop.self = loop; loop": "cycle",
    "() => 1": "function",
}


@pytest.mark.parametrize(
    "policy", ["", "default-src 'none'; require-trusted-types-for 'script'", "sandbox"], ids=lambda p: p[:7]
)
def test_values_and_errors(open_page, policy):
    tab = open_page("<p>", headers={"Content-Security-Policy": policy})
    assert {source: tab.ok("/eval", source) for source in VALUES} == {s: {"value": v} for s, v in VALUES.items()}
    for source in ("undefined", "let quiet = 1", "Promise.resolve()"):
        assert tab.ok("/eval", source) == {}
    for source, message in ERRORS.items():
        assert message in tab.fails("script_error", "/eval", source)["error"]


def test_declarations_repeat_and_side_effects_happen_once(open_page):
    tab = open_page("<script>var runs = 0; let taken = 1</script>")
    scripts = ["const a = ++runs; a", "const a = ++runs; a", "let a = ++runs; a", "return ++runs"]
    scripts += ["const taken = ++runs; taken", "{n: ++runs}", "var a = ++runs; a"]
    for count, script in enumerate(scripts, 1):
        tab.request("/eval", script)
        assert tab.eval("runs") == count, script
    tab.fails("script_error", "/eval", "runs = 50; eval('return 1')")
    tab.fails("script_error", "/eval", "runs++; throw new SyntaxError('Illegal return statement')")
    assert tab.eval("runs") == 51


@pytest.mark.parametrize("script", ["while (true);", "await 0; while (true);", "new Promise(() => {})"])
def test_runaway_script_is_stopped(open_page, script):
    tab = open_page("<p>")
    tab.fails("timeout", "/eval", script, timeout=500)
    assert tab.eval("1 + 1") == 2


def test_a_page_stuck_in_its_own_loop_is_freed(open_page):
    tab = open_page("<p>")
    tab.eval("setTimeout(() => { while (true); }); 0")
    eventually(lambda: tab.request("/info", timeout=300).status == 504)
    assert tab.eval("1 + 1") == 2


def test_navigation_under_a_script_is_not_a_success(open_page, site):
    tab = open_page("<p>")
    error = tab.fails("script_error", "/eval", f"location = '{site.page('x')}'; new Promise(() => {{}})")
    assert "navigated" in error["error"]


def test_large_result(open_page):
    assert len(open_page("<p>").eval("'中x'.repeat(5e6)")) == 10_000_000


def test_ten_agents_see_only_their_own_answers(api, site):
    def work(number):
        tab = api.open(site.page(f"<title>{number}</title>"), agent=f"agent{number}")
        answers = [tab.eval(f"document.title + ':{turn}'", agent=f"agent{number}") for turn in range(20)]
        return answers == [f"{number}:{turn}" for turn in range(20)]

    with ThreadPoolExecutor(10) as pool:
        assert all(pool.map(work, range(10)))


def test_frames(api, site, open_page):
    deep = site.page("<title>deep</title>", host="c.test")
    cross = site.page(f"<title>cross</title><script>var mine = 1</script><iframe src={deep}></iframe>", host="b.test")
    tab = open_page(f"""<iframe id=one name=first src="{cross}"></iframe><iframe srcdoc="<title>same</title>"></iframe>
        <div id=host></div><script>
        host.attachShadow({{mode: "open"}}).innerHTML = "<iframe></iframe>";
        Document.prototype.querySelectorAll = () => [];</script>""")
    tab.ok("/wait", {"js": "document.readyState == 'complete'"})
    first, second = tab.ok("/frames")
    facts = {"index": 0, "url": cross, "crossProcess": True, "id": "one", "name": "first", "src": cross}
    assert first == facts | {"frameId": first["frameId"]}
    assert (second["index"], second["crossProcess"]) == (1, False)
    assert tab.eval("[document.title, typeof mine]", frame=first["frameId"]) == ["cross", "undefined"]
    assert tab.eval("document.title", frame=second["frameId"]) == "same"

    assert api.ok("/eval", "mine", target=first["frameId"]) == {"value": 1}
    (inner,) = api.ok("/frames", target=first["frameId"])
    assert api.ok("/eval", "document.title", target=first["frameId"], frame=inner["frameId"])["value"] == "deep"
    tab.fails("bad_request", "/eval", "1", frame=inner["frameId"])
    api.fails("bad_request", "/close", target=first["frameId"])


def test_frame_that_has_not_loaded_has_no_id(open_page, site):
    tab = open_page(f"<p style='height:20000px'></p><iframe loading=lazy src={site.page('x')}></iframe>")
    assert tab.ok("/frames")[0]["frameId"] is None


def test_frames_of_a_tab_attached_after_it_loaded(api, site, person):
    inner = site.page("<title>inner</title>", host="b.test")
    theirs = person.open(site.page(f"<iframe src={inner}></iframe>"), background=True)
    eventually(lambda: person.evaluate(theirs, "document.readyState") == "complete")
    (frame,) = api.ok("/frames", target=theirs)
    assert (frame["url"], frame["crossProcess"]) == (inner, True)
    assert api.ok("/eval", "document.title", target=frame["frameId"]) == {"value": "inner"}
    person.close_tab(theirs)
