"""Which element a locator means. Each is checked by clicking and asking the page what was clicked."""

import re

import pytest

from tests.support.snapshots import ref_of

RECORDER = """<script>addEventListener("click", (event) => {
  event.preventDefault();
  top.postMessage(event.composedPath()[0].id, "*");
}, true);
let heard; window.next = () => (window.hit = new Promise((resolve) => (heard = resolve)));
addEventListener("message", (event) => heard(event.data));</script>"""


def clicked(tab, locator):
    tab.eval("void next()")
    tab.ok("/click", locator, changes=0)
    return tab.eval("hit")


CASES = [
    ("<button id=no>Save draft</button><button id=yes>Save</button>", "text=Save"),
    ("<button id=no>save</button><button id=yes>Save</button>", "text=Save"),
    ("<button id=yes>Sign&nbsp;\n in</button>", "text=SIGN IN"),
    ("<button id=yes>Don’t save</button>", "text=Don't"),
    ("<div><p>Intro <span id=yes>read more</span></p></div>", "text=read more"),
    ("<p id=yes>Split <b>across</b> elements</p>", "text=split across"),
    ("<button id=yes><span><b>Send</b></span></button>", "text=Send"),
    ("<a href=#>Report <span id=yes>remove</span></a>", "text=remove"),
    ("<button id=yes aria-label=Close>×</button>", "text=Close"),
    ("<button id=yes aria-label=Close>×</button>", "text=×"),
    ("<input id=yes type=submit value=Go>", "text=Go"),
    ("<a id=yes href=#><img alt=Home width=9 height=9></a>", "text=Home"),
    ("<button hidden>Ok</button><p style='opacity:0'>Ok</p><button id=yes>Ok</button>", "text=Ok"),
    ("<p style='position:absolute;left:-9999px'>Ok</p><button id=yes>Ok then</button>", "text=Ok"),
    ("<label><input id=yes type=checkbox> I agree</label>", "text=I agree"),
    ("<span id=l>Email</span><input id=yes aria-labelledby=l>", "text=Email"),
    ("<button id=yes>保存 😀</button>", "text=保存"),
    ("<h1>Email</h1><label for=yes>Email:</label><input id=yes><input aria-label='Email again'>", "label=Email"),
    ("<input id=yes placeholder='Search products'>", "label=search"),
    ("<label>Size <select id=yes><option>Large</select></label>", "label=Size"),
    ("<label for=yes>Terms</label><input id=yes type=checkbox hidden>", "label=Terms"),
    ("<label>City</label> <input id=yes><label>Zip</label> <input>", "label=City"),
    ("<div id=yes contenteditable aria-label=Body>old</div>", "label=Body"),
    ("<input hidden placeholder=Name><input id=yes placeholder=Name>", "label=Name"),
    ("<button hidden>a</button><button id=yes>b</button><button>c</button>", "button"),
    ("<input id=yes type=file hidden>", "input[type=file]"),
    ("<x-a><template shadowrootmode=open><button id=yes>In</button></template></x-a>", "button"),
    ("<i>a</i><x-a><template shadowrootmode=open><i id=yes>In</i></template></x-a>", "body x-a i, q"),
    ("<x-a><template shadowrootmode=open><button id=yes><slot></slot></button></template>In</x-a>", "text=In"),
    ("<form><input name=parentNode><input name=localName><button id=yes>Go</button></form>", "text=Go"),
]


def test_locators_find_the_element_meant(open_page):
    tab = open_page(RECORDER + "<body>")
    for html, locator in CASES:
        tab.eval(f"document.body.setHTMLUnsafe({html!r})")
        assert clicked(tab, locator) == "yes", (html, locator)


def test_several_matches_are_listed_with_refs_that_work(open_page):
    rows = "".join(f"<tr><td>{name}<td><button id={name}>Delete</button>" for name in ("Ann", "Bob"))
    tab = open_page(f"{RECORDER}<table>{rows}</table>")
    message = tab.fails("ambiguous", "/click", "text=Delete")["error"]
    assert clicked(tab, re.search(r'(e\d+) button "Delete" in tr "Bob', message)[1]) == "Bob"


def test_locators_reach_into_visible_frames(open_page, site):
    inner = site.page(f"{RECORDER}<label>Card <input id=card></label>", host="c.test")
    middle = site.page(f"{RECORDER}<button id=pay>Pay</button><iframe src={inner}></iframe>", host="b.test")
    unseen = site.page("<button>Pay</button>")
    page = f"{RECORDER}<p>Pay later</p><iframe hidden src={unseen}></iframe><iframe src={middle}></iframe>"
    tab = open_page("")
    tab.ok("/navigate", site.page(page))
    assert [clicked(tab, each) for each in ("text=Pay", "label=Card", "#card")] == ["pay", "card", "card"]
    assert clicked(tab, ref_of(tab.ok("/snapshot"), 'textbox "Card"')) == "card"


def test_a_locator_waits_for_its_element(open_page):
    tab = open_page(RECORDER + "<body>")
    tab.eval("void setTimeout(() => (document.body.innerHTML = '<button id=late>Late</button>'), 400)")
    assert clicked(tab, "text=Late") == "late"


def test_errors_name_the_cause(open_page):
    tab = open_page("<button>Sign in</button>")
    assert 'button "Sign in"' in tab.fails("not_found", "/click", "text=Sing in")["error"]
    assert "text=Sign in" in tab.fails("not_found", "/click", "Sign in")["next"]
    assert "no ref e999" in tab.fails("not_found", "/click", "e999")["error"]
    assert "valid CSS" in tab.fails("bad_request", "/click", "//button[1]")["error"]
    assert "empty" in tab.fails("bad_request", "/click", "text= ")["error"]


def test_a_ref_names_one_element_for_life(open_page, site):
    page = f"{RECORDER}<body><button id=first>First</button><button id=second>Second</button>"
    tab = open_page(page)
    before = tab.ok("/snapshot")
    first, second = ref_of(before, 'button "First"'), ref_of(before, 'button "Second"')
    tab.eval("document.body.insertAdjacentHTML('afterbegin', '<button>Above</button>'); first.remove()")
    assert ref_of(tab.ok("/snapshot"), 'button "Second"') == second
    assert clicked(tab, second) == "second"
    tab.fails("stale_ref", "/click", first)
    tab.ok("/navigate", site.page(page))
    assert ref_of(tab.ok("/snapshot"), 'button "Second"') not in (first, second)
    tab.fails("stale_ref", "/click", second)


def test_a_hung_frame_holds_nothing_up(open_page, site):
    stuck = site.page("<button>Inner</button><script>onmessage = () => { for (;;); }</script>", host="hung.test")
    tab = open_page("")
    tab.ok("/navigate", site.page(f"{RECORDER}<button id=outer>Outer</button><iframe src={stuck}></iframe>"))
    inner = ref_of(tab.ok("/snapshot"), 'button "Inner"')
    tab.eval("frames[0].postMessage('', '*'); new Promise((done) => setTimeout(done, 200))")
    assert "frame unreadable" in tab.ok("/snapshot", timeout=5000)
    assert clicked(tab, "text=Outer") == "outer"
    assert "does not answer" in tab.fails("not_actionable", "/click", inner, timeout=5000)["error"]


MODAL = "<div aria-modal=true style='position:fixed;inset:0'>"


@pytest.mark.parametrize(
    ("page", "locator"),
    [
        ("<button>Unsubscribe</button><button id=yes>Subscribe now</button>", "text=Subscribe"),
        ("<p>Un<b>paid</b><p id=yes>Was paid today", "text=paid"),
        ("<label>Username <input></label><label>Your name <input id=yes></label>", "label=name"),
        ("<button id=yes>立即登录账户</button>", "text=登录"),
        ("<p><span style='padding-right:9px'>Qty 5</span><span id=yes>20 EUR net</span>", "text=20 EUR"),
        ("<p id=yes>$19<sup>99</sup>", "text=$19^99"),
        (f"<button>Delete</button>{MODAL}<button id=yes>Delete</button></div>", "text=Delete"),
        (f"{MODAL}<input aria-label=Name></div>{MODAL}<input id=yes aria-label=Name></div>", "label=Name"),
        ("<div style='position:fixed;left:100%'><button>Pay</button></div><button id=yes>Pay</button>", "text=Pay"),
        (
            "<map name=m><area id=yes coords=0,0,50,50 href=#n alt=North></map><img usemap=#m width=99 height=99 "
            "src=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>\">",
            "text=North",
        ),
    ],
)
def test_the_match_that_a_person_would_mean(open_page, page, locator):
    assert clicked(open_page(f"<meta charset=utf-8>{RECORDER}{page}"), locator) == "yes"
