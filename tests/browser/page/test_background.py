"""A background tab works as a front one does, and the person keeps their focus."""

import io

import pytest
from PIL import Image

from tests.support.waiting import eventually

COUNTER = "<button style='width:200px;height:100px' onclick='window.clicks = (window.clicks ?? 0) + event.isTrusted'>"


@pytest.fixture
def minimised(person, persons_tab):
    window = person.send("Browser.getWindowForTarget", targetId=persons_tab[1])["windowId"]

    def state():
        return person.send("Browser.getWindowBounds", windowId=window)["bounds"]["windowState"]

    person.send("Browser.setWindowBounds", windowId=window, bounds={"windowState": "minimized"})
    eventually(lambda: state() == "minimized")
    yield state
    person.send("Browser.setWindowBounds", windowId=window, bounds={"windowState": "normal"})
    person.send("Target.activateTarget", targetId=persons_tab[1])
    eventually(lambda: state() == "normal")


@pytest.mark.parametrize("framed", [False, True])
def test_every_first_click_lands(api, site, framed):
    for number in range(5):
        inner = site.page(COUNTER, host=f"inner{number}.test")
        tab = api.open(site.page(f"<iframe src={inner}></iframe>") if framed else inner)
        tab.ok("/clickAt", "button", changes=0)
        target = tab.ok("/frames")[0]["frameId"] if framed else tab.id
        assert api.ok("/eval", "clicks", target=target) == {"value": 1}


def test_first_click_lands_on_a_page_with_nothing_to_paint(open_page):
    tab = open_page("<script>onclick = () => window.hit = true</script>")
    tab.ok("/clickXY", x=50, y=50, changes=0)
    assert tab.eval("hit") is True


def test_a_page_that_polls_only_while_visible_keeps_polling(open_page):
    tab = open_page("<script>n = 0; setInterval(() => document.hidden || !document.hasFocus() || n++, 20)</script>")
    tab.ok("/wait", {"js": "n > 40"}, timeout=10_000)


def test_lazy_content_loads_on_scroll(open_page):
    tab = open_page("""<div style="height:5000px"></div><p id=end>end</p><script>
        new IntersectionObserver(([e]) => e.isIntersecting && (end.style.height = "3000px")).observe(end)</script>""")
    assert tab.ok("/scroll", y=1000, waitMs=0) == {"value": "scrolled down 1000px", "y": 1000, "atEnd": False}
    assert tab.ok("/scroll", direction="bottom")["atEnd"] is False
    assert tab.ok("/scroll", direction="bottom", waitMs=0)["atEnd"] is True
    assert "did not scroll" in tab.ok("/scroll", waitMs=0)["value"]
    assert tab.ok("/scroll", direction="top", waitMs=0)["y"] == 0


def test_scrolls_the_main_panel_when_the_window_cannot(open_page):
    tab = open_page("""<!doctype html><body style="margin:0;height:100vh;display:flex;overflow:hidden">
        <nav style="width:150px;overflow:auto"><p style="height:4000px"></nav>
        <main style="flex:1;overflow:auto"><p style="height:4000px"></main>""")
    assert tab.ok("/scroll", y=500, waitMs=0)["y"] == 500
    assert tab.ok("/scroll", y=200, waitMs=0, within="nav")["y"] == 200
    assert tab.eval("[...document.querySelectorAll('nav, main')].map(e => e.scrollTop)") == [200, 500]


def test_works_with_the_window_minimised(open_page, minimised):
    tab = open_page(f"<body style='background:#f00'>{COUNTER}</button><input>")
    tab.ok("/clickAt", "button")
    tab.ok("/fill", {"input": "abc"})
    assert tab.eval("[clicks, document.querySelector('input').value]") == [1, "abc"]
    assert Image.open(io.BytesIO(tab.ok("/screenshot"))).convert("RGB").getpixel((600, 400)) == (255, 0, 0)
    assert minimised() == "minimized"


def test_a_popup_leaves_the_window_minimised(open_page, site, minimised):
    tab = open_page(f"<button onclick=\"window.open('{site.page('x')}')\">open</button>")
    assert "newTab" in tab.ok("/clickAt", "button")
    eventually(lambda: minimised() == "minimized")


def test_an_idle_tab_stops_painting(open_page):
    tab = open_page("""<p id=p></p><script>frames_ = 0;
        (function draw() { p.textContent = frames_++; requestAnimationFrame(draw) })()</script>""")
    tab.ok("/screenshot")
    in_one_second = "const before = frames_; await new Promise(done => setTimeout(done, 1000)); frames_ - before"
    eventually(lambda: tab.eval(in_one_second) < 6)


def test_the_person_types_undisturbed(open_page, person, persons_tab, screen):
    person.evaluate(persons_tab[1], "{ const t = document.querySelector('textarea'); t.value = ''; t.focus() }")
    screen.xdotool("mousemove", "400", "600", "click", "1")
    person.evaluate(persons_tab[1], "document.querySelector('textarea').focus()")
    tab = open_page("<input><select><option>a<option>b</select><p>menu</p><input type=file>")
    steps = [("/fill", {"input": "agent"}, {}), ("/clickAt", "select", {}), ("/press", "Escape", {})]
    steps += [("/clickAt", "p", {"button": "right"}), ("/clickAt", "[type=file]", {})]
    for letter, (path, body, options) in zip("abcde", steps, strict=True):
        tab.ok(path, body, **options)
        screen.xdotool("type", letter)
    eventually(lambda: person.evaluate(persons_tab[1], "document.querySelector('textarea').value") == "abcde")
    assert tab.eval("document.querySelector('input').value") == "agent"


OPENERS = {
    "link": "<a id=go target=_blank href='{url}'>go</a>",
    "script": "<button id=go onclick=\"window.open('{url}')\">go</button>",
    "form": "<form target=_blank method=post action='{url}'><button id=go>go</button></form>",
    "window": "<button id=go onclick=\"window.open('{url}', 'w', 'width=300,height=300')\">go</button>",
}


@pytest.mark.parametrize("kind", OPENERS)
def test_popup_is_reported_managed_and_kept_behind(api, site, person, persons_tab, screen, kind):
    url = site.page("<title>Popup</title><button onclick='window.close()'>done</button>", host="b.test")
    tab = api.open(site.page(OPENERS[kind].format(url=url)), agent="ann")
    popup = tab.ok("/clickAt", "#go")["newTab"]
    assert popup["url"] == url
    eventually(lambda: persons_tab[0] in person.front_urls())
    eventually(lambda: screen.xdotool("getactivewindow", "getwindowname").startswith("My mail"))
    assert {each["targetId"] for each in api.ok("/targets", agent="ann")} == {tab.id, popup["targetId"]}
    assert api.ok("/clickAt", "button", target=popup["targetId"])["closed"] is True


def test_the_persons_own_new_tab_is_not_claimed(api, site, person, persons_tab, open_page):
    open_page("<button>x</button>").ok("/clickAt", "button")
    theirs = person.open(site.page("theirs"), background=True)
    assert not next(each for each in api.ok("/targets") if each["targetId"] == theirs)["managed"]
    person.close_tab(theirs)


@pytest.mark.long
def test_attaching_to_a_loading_popup_never_crashes_its_opener(api, site):
    url = site.page(f"<button onclick=\"window.open('{site.page('<p>Popup', host='b.test')}')\">go</button>")
    for _ in range(15):
        tab = api.open(url)
        popup = tab.ok("/clickAt", "button")["newTab"]["targetId"]
        assert api.ok("/eval", "document.visibilityState", target=popup) == {"value": "visible"}
        assert tab.eval("1") == 1
        api.close_agent_tabs()
