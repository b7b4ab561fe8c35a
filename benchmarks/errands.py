"""The nine tasks. Both sides know the same: the words on the pages ahead, and the refs of what they have looked at."""

import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.rig import Rig
from benchmarks.timing import require
from tests.support.snapshots import ref_of

Evaluate = Callable[[str], Any]
_TEXT = "你好，世界 👩‍💻\nsecond line"
_numbers = itertools.count(1)


@dataclass
class Errand:
    url: str
    steps: Callable[[str], list[dict[str, Any]]]  # our batch, from our snapshot
    confirmation: str  # in our reply
    stages: list[Callable[[str], list[list[str]]]]  # agent-browser's commands, each run from what it last printed
    judge: Callable[[Evaluate, Path], None]  # given the page and the folder for downloads


def errands(rig: Rig) -> dict[str, Callable[[], Errand]]:
    """Each call makes a task that has not been done yet."""
    return {
        "Django login and edit": lambda: _django(rig),
        "React form, dropdown and upload": lambda: _react(rig),
        "Quill": lambda: _editor(rig, 'textbox ""', 'generic "Old article', "quill.getText().slice(0, -1)"),
        "CodeMirror": lambda: _editor(rig, 'textbox "Code"', 'textbox "Code"', "codemirror.state.doc.toString()"),
        "Web components in a cross-site frame": lambda: _components(rig),
        "confirm()": lambda: _confirm(rig),
        "Download": lambda: _download(rig),
        "target=_blank link": lambda: _new_tab(rig),
        "Covered button": lambda: _covered(rig),
    }


def _at(snapshot: str, start: str) -> str:
    """agent-browser's ref for the line that goes on with `start`."""
    found = re.search(rf"- {re.escape(start)}.*?ref=(e\d+)", snapshot)
    require(found, f"its snapshot has no {start}")
    return f"@{found[1]}"


def _click(locator: str) -> dict[str, Any]:
    return {"op": "clickAt", "locator": locator}


def _shows(expression: str, expected: object) -> Callable[[Evaluate, Path], None]:
    return lambda evaluate, _: require((found := evaluate(expression)) == expected, f"the page has {found!r}")


def _django(rig: Rig) -> Errand:
    admin, number = rig.admin, next(_numbers)
    product, text = number % 40 + 1, f"Edit {number}: 你好"
    link, stocked = f"Product {product:02}", not admin.product(product)["in_stock"]

    def judge(*_: object) -> None:
        saved = admin.product(product)
        found = saved["price"], saved["category"], saved["in_stock"], saved["description"]
        require(found == (12.5, "tools", stocked, text), saved)

    edits = {"label=Price": "12.50", "label=Category": "Tools", "label=In stock": stocked, "label=Description": text}
    return Errand(
        admin.url("shop/product/", host=f"visitor{number}.admin.test"),
        lambda page: [
            {
                "op": "fill",
                "fields": {
                    ref_of(page, 'textbox "Username'): admin.user,
                    ref_of(page, 'textbox "Password'): admin.password,
                },
                "submit": True,
            },
            _click(f"text={link}"),
            {"op": "fill", "fields": edits},
            _click("text=Save"),
        ],
        "was changed successfully",
        [
            lambda page: [
                ["fill", _at(page, 'textbox "Username'), admin.user],
                ["fill", _at(page, 'textbox "Password'), admin.password],
                ["press", "Enter"],
                ["wait", "--text", link],
                ["find", "text", link, "click"],
                ["wait", "--text", "Change product"],
                ["snapshot", "-i"],  # its `select` takes no label
            ],
            lambda page: [
                ["fill", _at(page, 'spinbutton "Price'), "12.50"],
                ["select", _at(page, 'combobox "Category'), "Tools"],
                ["check" if stocked else "uncheck", _at(page, 'checkbox "In stock')],
                ["fill", _at(page, 'textbox "Description'), text],
                ["click", _at(page, 'button "Save"')],
                ["wait", "--text", "was changed successfully"],
            ],
        ],
        judge,
    )


def _react(rig: Rig) -> Errand:
    (avatar := rig.folder() / "me.png").write_bytes(b"png")
    return Errand(
        rig.apps.react,
        lambda page: [
            {"op": "fill", "fields": {"label=Name": "李雷 🎉", "label=Bio": _TEXT, "label=Subscribe": True}},
            _click(ref_of(page, 'combobox "Country"')),
            _click("text=Japan"),
            {"op": "setFiles", "selector": ref_of(page, 'button "Upload avatar"'), "files": [str(avatar)]},
            _click(ref_of(page, 'button "Save"')),
        ],
        "Saved",
        [
            lambda page: [
                ["fill", _at(page, 'textbox "Name"'), "李雷 🎉"],
                ["fill", _at(page, 'textbox "Bio"'), _TEXT],
                ["check", _at(page, 'checkbox "Subscribe')],
                ["click", _at(page, 'combobox "Country"')],
                ["find", "role", "option", "click", "--name", "Japan"],
                ["upload", "input[type=file]", str(avatar)],
                ["click", _at(page, 'button "Save"')],
                ["wait", "--text", "Saved"],
            ]
        ],
        _shows(
            "window.saved", {"name": "李雷 🎉", "bio": _TEXT, "country": "japan", "subscribed": True, "file": "me.png"}
        ),
    )


def _editor(rig: Rig, our_line: str, peers_line: str, content: str) -> Errand:
    return Errand(
        rig.apps.editors,
        lambda page: [{"op": "fill", "fields": {ref_of(page, our_line): _TEXT}}],
        "second line",
        [
            lambda page: [
                ["click", _at(page, peers_line)],  # its `fill` would leave the old text in an editor
                ["press", "Control+a"],
                ["keyboard", "inserttext", _TEXT],
                ["get", "text", _at(page, peers_line)],
            ]
        ],
        _shows(content, _TEXT),
    )


def _components(rig: Rig) -> Errand:
    return Errand(
        rig.apps.checkout,
        lambda page: [
            {"op": "fill", "fields": {"label=Recipient": "王芳 📦", "label=Speed": "Express", "label=Gift wrap": True}},
            _click("text=Place order"),
        ],
        "Ordered",
        [
            lambda page: [
                ["fill", _at(page, 'textbox "Recipient'), "王芳 📦"],
                ["check", _at(page, 'checkbox "Gift wrap"')],
                ["click", _at(page, 'combobox "Speed"')],
                ["snapshot", "-i"],
            ],
            lambda page: [
                ["click", _at(page, 'option "Express"')],
                ["click", _at(page, 'button "Place order"')],
                ["snapshot"],
            ],
        ],
        _shows("window.order", {"recipient": "王芳 📦", "speed": "express", "gift": "on", "notes": ""}),
    )


def _confirm(rig: Rig) -> Errand:
    html = """<title>Drafts</title><h1>Drafts</h1><p id="state">One draft</p>
        <button onclick="if (confirm('Delete it?')) state.textContent = 'Draft deleted'">Delete</button>"""
    return Errand(
        rig.site.page(html),
        lambda page: [
            _click(ref_of(page, 'button "Delete"')),
            {"op": "dialog", "accept": True},
            {"op": "wait", "text": "Draft deleted"},
        ],
        "Delete it?",
        [
            lambda page: [
                ["click", _at(page, 'button "Delete"')],
                ["dialog", "accept"],
                ["wait", "--text", "Draft deleted"],
            ]
        ],
        _shows("state.textContent", "Draft deleted"),
    )


def _download(rig: Rig) -> Errand:
    name, content = f"report{next(_numbers)}.csv", "month,total\n" * 1000
    headers = {"Content-Type": "text/csv", "Content-Disposition": f"attachment; filename={name}"}
    html = f"<title>Reports</title><h1>Reports</h1><a href='{rig.site.page(content, headers=headers)}'>Export</a>"
    return Errand(
        rig.site.page(html),
        lambda page: [_click(ref_of(page, 'link "Export"')), {"op": "downloads", "done": True}],
        "completed",
        [lambda page: [["download", _at(page, 'link "Export"'), str(rig.peer.home / name)]]],
        lambda _, folder: require((folder / name).exists() and (folder / name).read_text() == content, f"no {name}"),
    )


def _new_tab(rig: Rig) -> Errand:
    invoice = rig.site.page("<title>Invoice</title><h1>Invoice 7</h1>")
    return Errand(
        rig.site.page(f"<title>Orders</title><h1>Orders</h1><a target='_blank' href='{invoice}'>Invoice</a>"),
        lambda page: [_click(ref_of(page, 'link "Invoice"'))],
        invoice,
        [lambda page: [["click", _at(page, 'link "Invoice"')], ["get", "url"]]],
        _shows("[location.href, document.title]", [invoice, "Invoice"]),
    )


def _covered(rig: Rig) -> Errand:
    html = """<title>Shop</title><h1>Shop</h1><p id="state">Empty basket</p>
        <button onclick="state.textContent = event.isTrusted ? 'In the basket' : 'Refused'">Buy</button>
        <div style="position: fixed; inset: 0; background: #0008">
        <button style="margin: 20em" onclick="this.parentNode.remove()">Accept cookies</button></div>"""
    buttons = 'button "Accept cookies"', 'button "Buy"'
    return Errand(
        rig.site.page(html),
        lambda page: [_click(ref_of(page, button)) for button in buttons],
        "In the basket",
        [lambda page: [*(["click", _at(page, button)] for button in buttons), ["wait", "--text", "In the basket"]]],
        _shows("state.textContent", "In the basket"),
    )
