"""Whole tasks on real software, in three calls each: open, look, one batch."""

import pytest

from tests.support.snapshots import ref_of

TEXT = "你好，世界 👩‍💻\nsecond <line> & more\n\n  indented"

pytestmark = pytest.mark.long


def test_django_admin_login_and_edit(api, django_admin):
    tab = api.open(django_admin.url("shop/product/", host="editor.test"))
    page = tab.ok("/snapshot")
    login = {ref_of(page, 'textbox "Username:"'): django_admin.user, "label=Password": django_admin.password}
    edits = {"label=Price": "12.50", "label=Category": "Tools", "label=In stock": False, "label=Description": TEXT}
    steps = [
        {"op": "fill", "fields": login, "submit": True},
        {"op": "clickAt", "locator": "text=Product 40"},
        {"op": "fill", "fields": edits},
        {"op": "clickAt", "locator": "text=Save"},
    ]
    reply = tab.request("/batch", steps)
    assert "was changed successfully" in reply.json["results"][-1]["changed"]
    assert django_admin.password not in reply.text
    saved = django_admin.product(40)
    assert (saved["price"], saved["category"], saved["in_stock"]) == (12.5, "tools", 0)
    assert saved["description"].replace("\r\n", "\n") == TEXT


def test_react_form(api, web_apps, tmp_path):
    (avatar := tmp_path / "me.png").write_bytes(b"png")
    tab = api.open(web_apps.react)
    page = tab.ok("/snapshot")
    steps = [
        {"op": "fill", "fields": {"label=Name": "李雷 🎉", "label=Bio": TEXT, "label=Subscribe": True}},
        {"op": "clickAt", "locator": ref_of(page, 'combobox "Country"')},
        {"op": "clickAt", "locator": "text=Japan"},
        {"op": "setFiles", "selector": "text=Upload avatar", "files": [str(avatar)]},
        {"op": "clickAt", "locator": ref_of(page, 'button "Save"')},
    ]
    assert "Saved" in tab.ok("/batch", steps)["results"][-1]["changed"]
    expected = {"name": "李雷 🎉", "bio": TEXT, "country": "japan", "subscribed": True, "file": "me.png"}
    assert tab.eval("saved") == expected


def test_react_dropdown_by_its_placeholder_or_by_fill(api, web_apps):
    tab = api.open(web_apps.react)
    assert "Kenya" in tab.ok("/clickAt", "text=Select...")["changed"]
    tab.ok("/press", "Escape")
    tab.ok("/fill", {"label=Country": "Germany", "label=Name": "N"}, submit=1)
    assert tab.eval("saved.country") == "germany"


@pytest.mark.parametrize("text", [TEXT, "(", "", "\n".join(f"line {n}" for n in range(400))], ids=len)
def test_quill_and_codemirror(api, web_apps, text):
    tab = api.open(web_apps.editors)
    tab.ok("/fill", {"#quill": text, "label=Code": text})
    assert tab.eval("[quill.getText(), codemirror.state.doc.toString()]") == [text + "\n", text]
    tab.ok("/fill", {"#quill": "again", "#codemirror": "again"})
    assert tab.eval("[quill.getText(), codemirror.state.doc.toString()]") == ["again\n", "again"]


def test_web_components_in_a_cross_site_frame(api, web_apps):
    tab = api.open(web_apps.checkout)
    page = tab.ok("/snapshot")
    fields = {
        "label=Recipient": "王芳 📦",
        "label=Speed": "Express",
        "label=Gift wrap": True,
        "label=Send updates": True,
    }
    steps = [
        {"op": "fill", "fields": fields},
        {"op": "clickAt", "locator": "text=Delivery notes"},
        {"op": "fill", "fields": {"label=Notes": "Ring twice"}},
        {"op": "clickAt", "locator": ref_of(page, 'button "Place order"')},
    ]
    assert "Ordered" in tab.ok("/batch", steps)["results"][-1]["changed"]
    expected = {"recipient": "王芳 📦", "speed": "express", "gift": "on", "updates": "on", "notes": "Ring twice"}
    assert tab.eval("order") == expected
