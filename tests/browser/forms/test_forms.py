import pytest

FORM = """<form onsubmit="submits.push(Object.fromEntries(new FormData(this))); return false">
<label>Name <input name=name value=old></label><input name=count type=number value=1>
<input name=day type=date><input name=level type=range max=10><textarea name=note>old</textarea>
<select name=size><option value=s>Small<option value=l>Large</select>
<select id=many multiple><option>a<option>b<option>c</select>
<label><input type=checkbox name=ok hidden><span>Agree</span></label>
<input type=radio name=r value=1 checked id=r1><input type=radio name=r value=2 id=r2>
<input type=password name=secret><button>Send</button></form><script>submits = []</script>"""


def test_every_kind_of_field(open_page):
    tab = open_page(FORM)
    fields = {"label=Name": "张三 👩‍👩‍👧", "[name=count]": 42, "[name=day]": "2027-01-31", "[name=level]": 3}
    fields |= {"[name=secret]": "hunter2", "[name=size]": "Large", "#many": ["c", "a"], "label=Agree": True}
    reply = tab.request("/fill", fields | {"#r2": True, "textarea": "one\r\n\ntwo "}, submit=1)
    assert reply.json["filled"] == 10 and "hunter2" not in reply.text
    expected = {"name": "张三 👩‍👩‍👧", "count": "42", "day": "2027-01-31", "level": "3", "note": "one\n\ntwo "}
    assert tab.eval("submits") == [expected | {"size": "l", "ok": "on", "r": "2", "secret": "hunter2"}]
    assert tab.eval("[...many.selectedOptions].map(o => o.value)") == ["a", "c"]
    tab.ok("/fill", {"label=Name": "", "[name=size]": "s", "label=Agree": False}, submit=1)
    assert tab.eval("(({name, size, ok}) => [name, size, ok])(submits[1])") == ["", "s", None]


@pytest.mark.parametrize(
    ("html", "value", "code", "why"),
    [
        ("<input id=f readonly value=old>", "x", "not_actionable", "read-only"),
        ("<input id=f disabled value=old>", "x", "not_actionable", "disabled"),
        ("<input id=f hidden value=old>", "x", "not_actionable", "hidden"),
        ("<input id=f value=old oninput='value = \"old\"'>", "x", "not_actionable", 'holds "old"'),
        ("<input id=f value=old onbeforeinput='return false'>", "x", "not_actionable", 'holds "old"'),
        ("<input id=f value=old maxlength=3>", "long", "not_actionable", "at most 3"),
        ("<input id=f value=old>", "a\nb", "not_actionable", "one line"),
        ("<input id=f value=old>", True, "bad_request", "takes text"),
        ("<select id=f><option>old</select>", "new", "not_found", '["old"]'),
        ("<p id=f>old</p><script>f.value = 'old'</script>", "x", "not_actionable", "not a field"),
    ],
)
def test_a_field_that_refuses_is_an_error(open_page, html, value, code, why):
    tab = open_page(html)
    error = tab.fails(code, "/fill", {"#f": value}, timeout=1500)
    assert why in error["error"] and error["field"] == "#f"
    assert tab.eval("f.value") == "old"


def test_values_that_a_field_would_change(open_page):
    tab = open_page("""<input id=n type=number><input id=d type=date><input id=c type=checkbox onclick="return false">
        <input id=digits oninput="value = value.replace(/\\D/g, '')"><input id=p type=password oninput="value = 'x' + value">
        <input id=phone oninput="value = value.replace(/(\\d{3})(\\d+)/, '($1) $2')">
        <input id=city><input id=country oninput="city.value = ''">""")
    for fields in ({"#n": "abc"}, {"#d": "31/01/2027"}, {"#c": True}, {"#digits": "-1.5"}):
        tab.fails("not_actionable", "/fill", fields)
    assert "hunter2" not in str(tab.fails("not_actionable", "/fill", {"#p": "hunter2"}))
    assert tab.ok("/fill", {"#phone": "5551234"})["reformatted"] == {"#phone": "(555) 1234"}
    assert tab.fails("not_actionable", "/fill", {"#city": "Lyon", "#country": "France"})["field"] == "#city"


def test_three_letters_and_one_submit(open_page):
    tab = open_page(FORM + "<script>keys = []; onkeydown = e => keys.push(e.key)</script>")
    tab.fails("not_actionable", "/type", "lost")
    tab.ok("/clickAt", "label=Name")
    tab.ok("/press", "Control+a Backspace")
    tab.ok("/type", "aB!")
    tab.ok("/press", "enter\n")
    assert tab.eval("submits.map(s => s.name)") == ["aB!"]
    assert tab.eval("keys") == ["Control", "a", "Backspace", "a", "B", "!", "Enter"]
    tab.ok("/type", " 中文👍🏽é\t7")
    assert tab.eval("[...document.forms[0]].slice(0, 2).map(f => f.value)") == ["aB! 中文👍🏽é", "7"]
    tab.fails("bad_request", "/press", "Entre")


def test_typing_that_is_rejected(open_page):
    tab = open_page("<input id=a readonly><input id=b onkeydown='return false'>")
    for field in "ab":
        tab.eval(f"{field}.focus()")
        tab.fails("not_actionable", "/type", "x")


def test_typing_in_a_cross_site_frame(api, open_page, site):
    tab = open_page(f"<input id=outer><iframe src={site.page('<input id=inner>', host='b.test')}></iframe>")
    tab.ok("/fill", {"#inner": "in", "#outer": "out"})
    tab.ok("/clickAt", "#inner")
    tab.ok("/type", "side中")
    frame = tab.ok("/frames")[0]["frameId"]
    assert (tab.eval("outer.value"), tab.eval("inner.value", frame=frame)) == ("out", "inside中")


REPORT = "<script>got = async (input) => top.postMessage(await input.files[0].text(), '*')</script>"
UPLOADS = {
    "hidden": "<input id=u type=file hidden onchange='got(this)'>",
    "label": "<label id=u>Pick<input type=file hidden onchange='got(this)'></label>",
    "clears itself": "<input id=u type=file onchange='got(this); value = null'>",
    "never attached": """<button id=u onclick="const i = document.createElement('input'); i.type = 'file';
        i.onchange = () => got(i); i.click()">Pick</button>""",
}


@pytest.mark.parametrize("framed", [False, True])
@pytest.mark.parametrize("kind", UPLOADS)
def test_the_file_arrives(open_page, site, tmp_path, kind, framed):
    (file := tmp_path / "报告 1.txt").write_text("contents")
    html = REPORT + UPLOADS[kind]
    html = f"<iframe src={site.page(html, host='b.test')}></iframe>" if framed else html
    tab = open_page(f"<script>onmessage = e => window.text = e.data</script>{html}")
    assert (
        tab.ok("/setFiles", {"selector": "#u", "files": [str(file)]}).items() >= {"success": True, "files": 1}.items()
    )
    tab.ok("/wait", {"js": "window.text == 'contents'"}, timeout=5000)


def test_bad_uploads(open_page, tmp_path):
    (file := tmp_path / "a.txt").write_text("a")
    tab = open_page("<input type=file><button>Nothing</button>")
    for files in (["a.txt"], [str(tmp_path)], [str(tmp_path / "missing")], [], str(file)):
        tab.fails("bad_request", "/setFiles", {"selector": "input", "files": files})
    tab.fails("not_actionable", "/setFiles", {"selector": "input", "files": [str(file)] * 2})
    tab.fails("not_actionable", "/setFiles", {"selector": "button", "files": [str(file)]})
    assert tab.eval("document.querySelector('input').files.length") == 0


def test_a_label_is_not_clicked_on_its_link(open_page):
    box = "<input type=checkbox id={} hidden>"
    tab = open_page(f"""<label>{box.format("a")}I <a href=#terms>accept the terms and conditions</a></label>
        <p><label>{box.format("b")}<a href=#terms>Terms</a></label>""")
    tab.ok("/fill", {"#a": True})
    tab.fails("covered", "/fill", {"#b": True}, timeout=900)
    assert tab.eval("[a.checked, b.checked, location.hash]") == [True, False, ""]


def test_an_editor_with_a_hidden_textarea(open_page):
    tab = open_page("""<div id=editor style="height:60px"><b class=gutter>1</b><pre id=shown>old</pre>
        <textarea id=keys style="width:1px;height:1px;opacity:0"></textarea></div><script>
        keys.oninput = () => { shown.textContent += keys.value; keys.value = '' }
        keys.onkeydown = e => { if (e.key == 'Backspace' && window.all) shown.textContent = ''; window.all = e.key == 'a' }
        </script>""")
    for text in ("new\ntext", ""):
        tab.ok("/fill", {"#editor": text})
        assert tab.eval("shown.textContent") == text


def test_design_mode(open_page):
    tab = open_page("<p>old</p><script>document.designMode = 'on'</script>")
    tab.ok("/fill", {"body": "new"})
    assert tab.eval("document.body.innerText.trim()") == "new"


@pytest.mark.parametrize(
    "attributes",
    [
        "onchange='got.push(value)'",
        "onchange='got.push(value)' type=search",
        "onkeyup='got.push(value)'",
        "onkeypress='this.typed = true' onblur='this.typed ? got = [value] : value = 5'",
    ],
)
def test_the_page_learns_of_the_last_field_once(open_page, attributes):
    tab = open_page(f"<input id=f value=5 {attributes}><script>got = []</script>")
    tab.ok("/fill", {"#f": "50"})
    assert tab.eval("[got, document.activeElement.id]") == [["50"], "f"]
    assert tab.eval("f.blur(), got") == ["50"]


def test_suggestions_stay_open(open_page):
    tab = open_page("<input id=f oninput='s.hidden = false' onblur='s.hidden = true'><p id=s hidden>Paris</p>")
    assert "Paris" in tab.ok("/fill", {"#f": "Par"})["changed"]


@pytest.mark.parametrize(
    ("attributes", "value"),
    [
        ("onchange='if (value > 10) value = 10'", "50"),
        ("onblur='if (value > 10) value = 10'", "50"),
        ("oninput='w.innerHTML = w.innerHTML'", "50"),
        ("""oninput="if (value > 10) setTimeout(() => value = '', 150)" """, "50"),
        ("type=number", "abc"),
    ],
)
def test_a_value_that_does_not_last_leaves_the_old_one(open_page, attributes, value):
    tab = open_page(f"<div id=w><input id=f value=5 {attributes}></div>")
    assert tab.fails("not_actionable", "/fill", {"#f": value})["field"] == "#f"
    assert tab.eval("f.value") == "5"


def dropdown(opener, on_choice="f.innerText = event.target.innerText"):
    return f"""<div role=listbox><p role=option onclick="window.wrong = true">Active</div>{opener}
        <div id=l role=listbox hidden onclick="l.hidden = true; {on_choice}"><p role=option>Active</div>"""


@pytest.mark.parametrize("tag", ["div", "div aria-controls=l", "button"])
def test_a_dropdown_uses_its_own_list(open_page, tag):
    opener = f"<{tag} id=f role=combobox onclick='l.hidden = false'>Inactive</{tag.split()[0]}>"
    tab = open_page(dropdown(opener))
    tab.ok("/fill", {"#f": "Active"})
    assert tab.eval("[f.innerText, window.wrong]") == ["Active", None]


@pytest.mark.parametrize("shown", ["Inactive", "Not active"])
def test_a_dropdown_that_ignores_the_choice(open_page, shown):
    tab = open_page(dropdown(f"<div id=f role=combobox onclick='l.hidden = false'>{shown}</div>", ""))
    assert shown in tab.fails("not_actionable", "/fill", {"#f": "Active"})["error"]


@pytest.mark.parametrize("style", ["display:none", "opacity:0;pointer-events:none"])
def test_a_select_behind_a_widget(open_page, style):
    opener = f"""<select id=s style="{style}"><option>None<option value=a>Active</select>
        <div id=f role=combobox onclick='l.hidden = false'>None</div>"""
    tab = open_page(dropdown(opener, "s.value = window.kept = 'a'"))
    tab.ok("/fill", {"#s": "a"})
    assert tab.eval("window.kept") == "a"


def test_fields_behind_a_modal(open_page):
    tab = open_page("""<select id=s><option>a<option>b</select><input id=d type=date>
        <div style="position:fixed;inset:0">Sure?</div>""")
    for fields in ({"#s": "b"}, {"#d": "2027-01-01"}):
        tab.fails("covered", "/fill", fields, timeout=800)
    assert tab.eval("[s.value, d.value]") == ["a", ""]


def test_input_that_would_be_lost_silently(open_page, tmp_path):
    tab = open_page("""<input id=short maxlength=4><textarea id=note></textarea><input id=picker readonly>
        <input id=folder type=file webkitdirectory>
        <input id=a maxlength=1 oninput=b.focus()><input id=b maxlength=1>""")
    tab.eval("short.focus()")
    assert "first 4" in tab.fails("not_actionable", "/type", "abcdef")["error"]
    tab.eval("a.focus()")
    tab.ok("/type", "12")
    assert "not submitted" in tab.fails("not_actionable", "/fill", {"#note": "hi"}, submit=1)["error"]
    assert tab.eval("[note.value, a.value, b.value]") == ["hi", "1", "2"]
    assert "/clickAt" in tab.fails("not_actionable", "/fill", {"#picker": "x"}, timeout=800)["next"]
    (file := tmp_path / "a.txt").write_text("a")
    upload = {"selector": "#folder", "files": [str(file)]}
    assert "folder" in tab.fails("not_actionable", "/setFiles", upload)["error"]


def test_clearing_an_empty_field_presses_no_key(open_page):
    tab = open_page("<b id=tag>red</b><input id=f onkeydown='tag.hidden = true'>")
    tab.ok("/fill", {"#f": ""})
    assert tab.eval("tag.hidden") is False


def test_only_an_editor_that_the_page_focused_is_never_left(open_page):
    tab = open_page("""<input id=rename onblur="hidden = true"><input id=amount onblur="window.kept = value">
        <script>rename.focus()</script>""")
    tab.ok("/fill", {"#rename": "new"})
    assert tab.eval("rename.hidden") is False
    tab.ok("/clickAt", "#amount")
    tab.ok("/fill", {"#amount": "7"})
    assert tab.eval("window.kept") == "7"
