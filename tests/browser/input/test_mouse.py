import pytest

from tests.support.waiting import eventually

LOG = "<script>log = []; addEventListener('click', e => log.push(e.target.id))</script>"
SPOT = "<body style='margin:0'><script>onclick = e => window.at = [e.clientX, e.clientY]</script>"


def test_link_far_down_with_smooth_scrolling(open_page, site):
    url = site.page("<h1>Arrived</h1>")
    tab = open_page(f"<style>html{{scroll-behavior:smooth}}</style><p style='height:3000px'></p><a href={url}>Far</a>")
    reply = tab.ok("/clickAt", "text=Far")
    assert (reply["tag"], reply["text"], reply["navigated"]) == ("A", "Far", {"url": url, "status": 200})
    assert "Arrived" in reply["changed"]


@pytest.mark.parametrize(
    ("html", "code", "why"),
    [
        ("<button id=b>x</button><div id=banner style='position:fixed;inset:0'><p>Cookies", "covered", "div#banner"),
        ("<div id=b onclick=0>x</div><div id=glass style='position:absolute;inset:0'></div>", "covered", "div#glass"),
        (
            "<button id=b style='width:0;height:0;padding:0;border:0;overflow:hidden'>x</button>",
            "not_actionable",
            "zero",
        ),
        ("<button id=b hidden>x</button>", "not_actionable", "hidden"),
        ("<fieldset disabled><button><b id=b>x</b></button></fieldset>", "not_actionable", "disabled"),
        ("<a id=b href=# style='pointer-events:none'>x</a>", "not_actionable", "pointer-events"),
        ("<button id=b style='position:fixed;left:-500px'>x</button>", "not_actionable", "outside the viewport"),
        ("<p>", "not_found", "#b"),
    ],
)
def test_nothing_is_clicked_when_it_cannot_be_hit(open_page, html, code, why):
    tab = open_page(LOG + html)
    assert why in tab.fails(code, "/clickAt", "#b", timeout=1500)["error"]
    assert tab.eval("log") == []


def test_banner_over_a_frame_covers_what_is_in_it(open_page, site):
    inner = site.page("<button>x</button>", host="b.test")
    tab = open_page(f"<iframe src={inner}></iframe><div id=banner style='position:fixed;inset:0'></div>")
    assert "div#banner" in tab.fails("covered", "/clickAt", "button")["error"]


def test_waits_until_enabled_uncovered_and_still(open_page):
    tab = open_page(f"""{LOG}<button id=b disabled style="position:absolute;left:0;transition:left .4s linear"
        onclick="window.left = this.offsetLeft">x</button><div id=veil style="position:fixed;inset:0"></div>""")
    tab.eval("setTimeout(() => { b.disabled = false; veil.remove(); b.style.left = '300px' }, 300); 0")
    tab.ok("/clickAt", "#b")
    assert tab.eval("[log, left]") == [["b"], 300]


def test_waits_for_an_element_that_a_script_is_moving(open_page):
    tab = open_page(
        """<button id=b style="position:absolute;left:0;width:500px" onclick="window.left = this.offsetLeft">x</button>"""
    )
    tab.ok("/hover", "#b")
    tab.eval("(function step(n) { b.style.left = n + 'px'; n < 30 && requestAnimationFrame(() => step(n + 1)) })(1)")
    tab.ok("/clickAt", "#b", changes=0)
    assert tab.eval("left") == 30


def test_a_cover_that_appears_under_the_mouse_gets_no_click(open_page):
    tab = open_page(f"""{LOG}<button id=b onmouseover="trap.hidden = false">x</button>
        <div id=trap hidden style="position:fixed;inset:0"></div>""")
    tab.fails("covered", "/clickAt", "#b", timeout=1500)
    assert tab.eval("log") == []
    tab.ok("/clickXY", x=5, y=5)
    assert tab.eval("log") == ["trap"]


def test_sticky_header_and_first_visible_match(open_page):
    tab = open_page(f"""{LOG}<header style="position:fixed;top:0;left:0;right:0;height:70vh;background:#ccc"></header>
        <button hidden id=no></button><p style="height:2000px"></p><button id=yes>x</button><p style="height:2000px">""")
    tab.ok("/clickAt", "button")
    assert tab.eval("log") == ["yes"]


def test_buttons_and_counts(open_page):
    tab = open_page("""<p ondblclick="seen.push('double')" oncontextmenu="seen.push(event.defaultPrevented)">x</p>
        <script>seen = []</script>""")
    tab.ok("/clickAt", "p", count=2, changes=0)
    tab.ok("/clickAt", "p", button="right", changes=0)
    assert tab.eval("seen") == ["double", False]


def test_script_click(open_page):
    tab = open_page(f"""{LOG}<button id=b title="it's" hidden>Go</button><button id=d disabled></button>""")
    assert tab.ok("/click", """[title="it's"]""") == {"clicked": True, "tag": "BUTTON", "text": "Go"}
    tab.fails("not_actionable", "/click", "#d", timeout=800)
    assert tab.eval("log") == ["b"]


def test_hover_reveals_a_menu(open_page):
    tab = open_page(
        f"{LOG}<style>a{{display:none}} nav:hover a{{display:block}}</style><nav>Menu<a id=a href=#>Item</a>"
    )
    assert 'link "Item"' in tab.ok("/hover", "nav")["changed"]
    tab.ok("/clickAt", "text=Item")
    assert tab.eval("log") == ["a"]


@pytest.mark.parametrize("host", ["a.test", "b.test"])
@pytest.mark.parametrize(
    ("style", "point", "expected"),
    [
        ("border:10px solid;padding:5px", (165, 145), (50, 30)),
        ("transform:scale(2);transform-origin:0 0", (200, 160), (50, 30)),
        ("zoom:0.5", (75, 65), (50, 30)),
        ("transform:rotate(90deg);transform-origin:0 0", (70, 150), (50, 30)),
    ],
)
def test_point_descends_into_a_frame(api, open_page, site, host, style, point, expected):
    inner = site.page(SPOT + "<script>addEventListener('click', () => parent.postMessage(at, '*'))</script>", host=host)
    tab = open_page(f"""<script>onmessage = e => window.inner = e.data</script><iframe src={inner}
        style="position:absolute;left:100px;top:100px;border:0;{style}"></iframe>""")
    tab.ok("/wait", {"js": "document.readyState == 'complete'"})
    reply = tab.ok("/clickXY", x=point[0], y=point[1], changes=0)
    frame = {"frameId": tab.ok("/frames")[0]["frameId"], "crossProcess": host != "a.test", "depth": 1}
    assert reply == {"clicked": True, "x": point[0], "y": point[1], **frame}
    assert eventually(lambda: tab.eval("window.inner")) == pytest.approx(expected, abs=1)


def test_point_through_five_frames_and_on_a_border(open_page, site):
    url = site.page(SPOT + "<script>addEventListener('click', () => top.postMessage(at, '*'))</script><b>deep</b>")
    for level, host in enumerate(["c.test", "c.test", "b.test", "a.test", "a.test"]):
        style = f"border:10px solid;width:{200 + 30 * level}px;height:{200 + 30 * level}px"
        url = site.page(f"{SPOT}<iframe style='{style}' src={url}></iframe>", host=host)
    tab = open_page("")
    tab.ok("/navigate", url)
    tab.eval("onmessage = e => window.inner = e.data; 0")
    assert tab.ok("/clickXY", x=70, y=80)["depth"] == 5
    assert eventually(lambda: tab.eval("window.inner")) == [20, 30]
    reply = tab.ok("/clickAt", "text=deep")
    assert eventually(lambda: tab.eval("inner[1] < 20 && inner")) == pytest.approx(
        [reply["x"] - 50, reply["y"] - 50], abs=1
    )
    assert tab.ok("/clickXY", x=4, y=4, changes=0) == {"clicked": True, "x": 4, "y": 4}
    assert tab.eval("at") == [4, 4]


@pytest.mark.parametrize("x", ["-1", "99999", "NaN", "Infinity", ""])
def test_point_outside_the_viewport(open_page, x):
    tab = open_page(LOG)
    tab.fails("bad_request", "/clickXY", x=x, y=5)
    assert tab.eval("log") == []


def test_a_frame_as_target_keeps_locators_inside_it(api, open_page, site):
    inner = site.page(f"{LOG}<button id=inner>x</button>", host="b.test")
    tab = open_page(f"<button>x</button><p style='height:2000px'></p><iframe src={inner}></iframe>")
    tab.ok("/wait", {"locator": "#inner"})
    frame = tab.ok("/frames")[0]["frameId"]
    api.ok("/clickAt", "button", target=frame)
    assert api.ok("/eval", "log", target=frame)["value"] == ["inner"]


def test_drag_a_slider_and_a_card(open_page):
    tab = open_page("""<input type=range value=50 style="width:200px"><p id=card draggable=true>Card</p>
        <p id=bin style="height:80px" ondragover="return false" ondrop="this.textContent = 'Dropped'">Bin</p>""")
    tab.ok("/drag", {"from": "input", "to": [400, 15]})
    assert tab.eval("document.querySelector('input').value") == "100"
    assert "Dropped" in tab.ok("/drag", {"from": "#card", "to": "#bin"})["changed"]


def test_a_drag_that_fails_half_way_releases_the_button(open_page):
    tab = open_page("""<p id=knob onmousedown="held = true; goal.remove()">knob</p><p id=goal>goal</p>
        <script>onmouseup = () => held = false</script>""")
    tab.fails("not_found", "/drag", {"from": "#knob", "to": "#nowhere"}, timeout=800)
    assert tab.eval("window.held") is None
    tab.fails("not_found", "/drag", {"from": "#knob", "to": "#goal"}, timeout=1500)
    eventually(lambda: tab.eval("window.held") is False)


def test_a_click_keeps_clear_of_controls_inside(open_page):
    tab = open_page(f"""{LOG}<div id=card style="width:300px;display:flex">
        <span id=title>Invoice</span><button id=delete style="flex:1">Delete</button></div>
        <li id=item style="display:inline-block;padding:20px"><a id=link href=#>Home</a></li>""")
    tab.ok("/clickAt", "#card")
    tab.ok("/clickAt", "#item")
    assert tab.eval("log") == ["title", "link"]


def test_strokes_and_image_maps(open_page):
    tab = open_page(f"""{LOG}<svg width=400 height=200 fill=none stroke=red stroke-width=4>
        <circle id=ring cx=100 cy=100 r=80 /><line id=line x1=200 y1=50 x2=390 y2=50 /></svg>
        <p style="height:2000px"></p><map name=m><area id=area coords=60,60,90,90 href=#></map>
        <img usemap=#m width=100 height=100 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">""")
    for name in ("ring", "line", "area"):
        tab.ok("/clickAt", f"#{name}")
    assert tab.eval("log") == ["ring", "line", "area"]


def test_a_drop_is_made_or_refused(open_page):
    zone = 'ondragover="return false" ondrop="drops.push(id)"'
    tab = open_page(f"""<script>drops = []</script><p id=card draggable=true>Card</p><p id=plain>Plain</p>
        <div style="position:relative"><p id=under {zone}>Under</p>
        <div id=trash style="position:absolute;inset:0" {zone}></div></div>
        <p style="height:3000px"></p><p id=far {zone}>Far</p>""")
    tab.fails("covered", "/drag", {"from": "#card", "to": "#under"}, timeout=900)
    tab.fails("not_actionable", "/drag", {"from": "#card", "to": "#plain"})
    tab.ok("/drag", {"from": "#card", "to": "#far"})
    assert tab.eval("drops") == ["far"]


def test_a_drag_rests_at_its_goal(open_page):
    tab = open_page("""<p id=a>A</p><p id=b>B</p><p id=c>C</p><script>
        onmousemove = e => { if (e.target != window.over) { window.over = e.target; window.since = e.timeStamp } }
        onmouseup = e => { if (e.timeStamp - since > 200) over.after(a) }</script>""")
    tab.ok("/drag", {"from": "#a", "to": "#c"})
    assert tab.eval("c.nextElementSibling.id") == "a"


def test_scrolling_passes_over_a_textarea_at_the_centre(open_page):
    lines = "x\n" * 200
    tab = open_page(f"""<!doctype html><body style="margin:0"><main id=panel style="height:100vh;overflow:auto">
        <textarea id=note style="width:90%;height:90vh">{lines}</textarea><p style="height:4000px"></main>""")
    tab.ok("/scroll", y=500, waitMs=0)
    assert tab.eval("[panel.scrollTop, note.scrollTop]") == [500, 0]
