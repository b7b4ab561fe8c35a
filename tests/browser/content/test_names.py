"""Roles and names in a snapshot, judged by Chromium's own accessibility tree."""

import json
import re
from collections import Counter

import pytest

from tests.support.waiting import eventually

CONTROL_ROLES = {
    *("button", "link", "textbox", "searchbox", "combobox", "listbox", "checkbox", "radio", "switch"),
    *("slider", "spinbutton", "tab", "treeitem", "option", "menuitem", "menuitemcheckbox", "menuitemradio"),
}
# Roles that Chromium has beyond ARIA's, or that are kinds of link.
SAME_AS = {"DisclosureTriangle": "button", "Date": "textbox", "doc-noteref": "link", "doc-backlink": "link"}
CONTROL_LINE = re.compile(r'^e\d+ (\w+) ("(?:\\.|[^"\\])*")', re.MULTILINE)

TRICKY_NAMES = """
<style>.icon::before { content: "★ " } .alt::after { content: "x" / "close" } .sr { position: absolute;
  width: 1px; height: 1px; overflow: hidden } .loud { text-transform: uppercase }</style>
<button aria-label="Label wins">Content</button>
<span id=one>First</span><span id=two hidden>second <b>hidden</b></span>
<button aria-labelledby="one missing two" aria-label="loses">x</button>
<button id=self aria-labelledby="self one">Delete</button>
<button title="Only a title"></button> <button class=icon>Star</button> <button class=alt></button>
<button>Save <span aria-hidden=true>✓</span><span hidden>never</span><span class=sr>the draft</span></button>
<button><div>Two</div><div>blocks</div></button> <button>one<b>word</b><br>next</button>
<button class=loud>quiet</button> <button><svg width=9 height=9><title>Drawn</title></svg></button>
<a href=/a><img alt="Logo" width=9 height=9> Home</a>
<a href=/b><img title="Titled" width=9 height=9></a>
<a href=/c role="nonsense button">Fallback role</a>
<button role=presentation>Still a button</button>
<label>Wrapped <input></label> <label for=f>By id</label><label for=f>twice</label><input id=f>
<input placeholder="Placeholder"> <input title="Title" placeholder="loses"> <input type=search aria-label=Find>
<label><input type=checkbox> Flash <select aria-label=Count><option>1<option selected>3</select> times</label>
<input type=submit> <input type=reset> <input type=button value="Go on"> <input type=image alt="Map">
<input type=number aria-label=Age> <input type=range aria-label=Volume> <input type=file>
<input list=fruit aria-label=Fruit><datalist id=fruit><option>Fig</datalist>
<label>Notes <textarea>not the name</textarea></label> <select multiple aria-label=Tags><option>a</select>
<details><summary>More</summary><button>Closed away</button></details>
<div role=tablist><div role=tab aria-selected=true>标签 😀</div></div>
<ul role=tree><li role=treeitem aria-expanded=true>Root<ul role=group><li role=treeitem>Leaf</ul></ul>
<div role=listbox aria-label=Colours><div role=option>Red</div></div>
<div role=menu><div role=menuitemcheckbox aria-checked=true>Bold</div></div>
<div><template shadowrootmode=open><button>Slot: <slot></slot></button></template>given</div>
"""


def chromium_controls(person, tab):
    """Of the page and its cross-site frames. Without a select's options, which are part of its line."""
    frames = [each["frameId"] for each in tab.ok("/frames") if each["crossProcess"]]
    found = Counter()
    for target in (tab.id, *frames):
        session = person.attach(target)
        nodes = person.send("Accessibility.getFullAXTree", session)["nodes"]
        for node in nodes:
            role = node.get("role", {}).get("value")
            role = SAME_AS.get(role, role)
            if node["ignored"] or role not in CONTROL_ROLES:
                continue
            if role == "option":
                element = person.send("DOM.describeNode", session, backendNodeId=node["backendDOMNodeId"])
                if element["node"]["localName"] == "option":
                    continue
            found[role, " ".join(node["name"]["value"].split())] += 1
        person.send("Target.detachFromTarget", sessionId=session)
    return found


def our_controls(tab):
    lines = CONTROL_LINE.findall(tab.ok("/snapshot", limit=0))
    return Counter((role, json.loads(name)) for role, name in lines)


def assert_agrees(person, tab, at_least):
    theirs, ours = chromium_controls(person, tab), our_controls(tab)
    assert theirs.total() >= at_least
    missing = Counter(role for role, _ in theirs.elements()) - Counter(role for role, _ in ours.elements())
    assert not missing, theirs - ours
    assert (theirs - ours).total() <= 0.02 * theirs.total(), (theirs - ours, ours - theirs)


def test_every_way_to_name_a_control(open_page, person):
    tab = open_page(TRICKY_NAMES)
    theirs = chromium_controls(person, tab)
    assert theirs.total() > 35
    assert our_controls(tab) == theirs


@pytest.mark.parametrize(("page", "controls"), [("react", 6), ("editors", 9), ("checkout", 6)])
def test_web_apps(api, person, web_apps, page, controls):
    tab = api.open(getattr(web_apps, page), wait="complete")
    eventually(lambda: our_controls(tab).total() >= controls)
    assert_agrees(person, tab, controls)


@pytest.mark.long
def test_django_admin(api, person, django_admin):
    tab = api.open(django_admin.url("login/", "names.test"), wait="complete")
    assert_agrees(person, tab, 5)
    assert tab.eval(django_admin.login_script)
    for path in ("", "shop/product/", "shop/product/3/change/", "auth/user/1/change/"):
        tab.ok("/navigate", django_admin.url(path, "names.test"))
        assert_agrees(person, tab, 10)


@pytest.mark.parametrize("path", ["/index.html", "/library/json.html", "/library/stdtypes.html"])
@pytest.mark.long
def test_python_docs(api, person, python_docs, path):
    assert_agrees(person, api.open(python_docs.url(path), wait="complete"), 40)
