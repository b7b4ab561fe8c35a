import pytest


def later(tab, script):
    tab.eval(f"setTimeout(() => {{ {script} }}, 300); 0")


@pytest.mark.parametrize(
    "condition",
    [
        {"text": "All done"},
        {"locator": "#done"},
        {"gone": "#spinner"},
        {"gone": "Loading"},
        {"gone": "Loading..."},
        {"js": "document.querySelector('#done').id"},
        {"js": "() => document.querySelector('#done')"},
        {"url": "/finished*=中"},
    ],
    ids=str,
)
def test_holds_across_a_navigation(open_page, site, condition):
    url = site.page("<p id=done>All <b>done</b>", path="/finished", host="b.test") + "?q=中"
    tab = open_page("<p id=spinner>Loading...")
    error = tab.fails("timeout", "/wait", condition, timeout=300)
    assert "The page shows: Loading..." in error["error"]
    later(tab, f"location = '{url}'")
    assert "/finished" in tab.ok("/wait", condition)["url"]


def test_text_in_a_frame_and_text_that_is_hidden(open_page, site):
    inner = site.page("<script>onmessage = () => document.body.append('Inner')</script><p>", host="b.test")
    tab = open_page(f"<p hidden>Inner</p><iframe src={inner}></iframe>")
    tab.fails("timeout", "/wait", {"text": "Inner"}, timeout=500)
    later(tab, "frames[0].postMessage(0, '*')")
    tab.ok("/wait", {"text": "Inner"})


def test_idle(open_page):
    tab = open_page("<p id=p>0</p>")
    tab.eval("const timer = setInterval(() => ++p.textContent == 10 && clearInterval(timer), 100)")
    tab.ok("/wait", {"idle": True})
    assert tab.eval("p.textContent") == "10"


def test_bad_conditions(open_page):
    tab = open_page("<p>")
    for body in ({}, {"txet": "a"}, "text", [], {"locator": "a[["}, {"gone": "#a[["}, {"text": " "}):
        tab.fails("bad_request", "/wait", body)
    tab.fails("script_error", "/wait", {"js": "1 +"})


def test_a_busy_frame_does_not_count_as_gone(open_page, site):
    work = "onmessage = () => { const end = Date.now() + 4000; while (Date.now() < end); }"
    tab = open_page(f"<iframe src={site.page(f'<p>Paying<script>{work}</script>', host='pay.test')}></iframe>")
    tab.ok("/wait", {"text": "Paying"})
    tab.eval("frames[0].postMessage(0, '*')")
    tab.fails("timeout", "/wait", {"gone": "Paying"}, timeout=3000)
