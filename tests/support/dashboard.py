"""A dashboard in a tab of the person's, worked with a real mouse and keyboard."""

import json

from tests.support.chromium import Person
from tests.support.waiting import TIMEOUT, eventually

_KEY_CODES = {"Tab": 9, "Enter": 13}


class Dashboard(Person):
    def __init__(self, chromium, port, **placement):
        super().__init__(chromium)
        self.url = f"http://localhost:{port}/"
        self.id = self.send("Target.createTarget", url="about:blank", **placement)["targetId"]
        self.session = self.attach(self.id)
        self.send("Page.navigate", self.session, url=self.url)
        eventually(lambda: self.js("document.querySelector('h1') && document.readyState") == "complete")

    def js(self, expression):
        reply = self.send(
            "Runtime.evaluate", self.session, expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector, value="e.innerText"):
        """`value` of every visible match."""
        matches = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.js(f"{matches}.filter(e => e.checkVisibility()).map(e => {value})")

    def sees(self, text, within="body"):
        eventually(lambda: any(text in shown for shown in self.each(within)))

    def click(self, selector, text=""):
        middle = f"""e.innerText.includes({json.dumps(text)}) && !e.ariaBusy
            && (e.scrollIntoView({{block: "nearest"}}), e.getBoundingClientRect().toJSON())"""
        box = eventually(lambda: next(filter(None, self.each(selector, middle)), None))
        self.send("Page.captureScreenshot", self.session, format="jpeg", quality=1)  # input needs a paint
        box = next(filter(None, self.each(selector, middle)))
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", self.session, type=kind, button="left", clickCount=1, **point)

    def press_button(self, label):
        self.click("button", label)

    def type(self, text):
        self.send("Input.insertText", self.session, text=text)

    def press(self, key):
        named = {"key": key, "windowsVirtualKeyCode": _KEY_CODES[key], "text": "\r" if key == "Enter" else ""}
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", self.session, type=kind, **named)

    def sign_in(self, secret):
        self.click(".gate input")
        self.js("document.activeElement.select()")
        self.type(secret)
        self.press("Enter")

    def choose_operation(self, name):
        eventually(lambda: self.each("[name=operation]", "e.value") not in ([], [""]))
        self.each("[name=operation]", f"(e.value = {json.dumps(name)}, e.dispatchEvent(new Event('change')))")

    def picture_colours(self):
        """The colour at the middle of each thumbnail, each channel as 0 or 1."""
        pixel = "e.getContext('2d').getImageData(e.width / 2, e.height / 2, 1, 1).data"
        return self.each("canvas", f"e.width ? [...{pixel}].slice(0, 3).map(c => Math.round(c / 255)) : null")

    def requests_to(self, path):
        return self.js(f"performance.getEntriesByType('resource').filter(e => e.name.includes('{path}')).length")

    def to_front(self):
        self.send("Target.activateTarget", targetId=self.id)
        eventually(lambda: not self.js("document.hidden"))

    def problems(self):
        """Every exception and console error so far, refusals by the CSP among them."""
        self.post("Log.enable", self.session)
        last, found = self.post("Runtime.enable", self.session), []
        while (message := json.loads(self._socket.recv(TIMEOUT))).get("id") != last:
            details = message.get("params", {})
            if message.get("method") == "Runtime.exceptionThrown":
                found.append(json.dumps(details["exceptionDetails"]))
            elif details.get("entry", {}).get("level") == "error":
                found.append(f"{details['entry']['text']} {details['entry'].get('url', '')}")
        for domain in ("Log", "Runtime"):
            self.send(f"{domain}.disable", self.session)
        return found

    def __exit__(self, *_):
        self.close_tab(self.id)
        super().__exit__()
