"""Stands in for the socket to the browser, for logic that needs none."""

import json


class FakeSocket:
    def __init__(self, url, on_message, on_close):
        self.sent, self._on_message, self.drop = [], on_message, on_close
        self.on_command = lambda command: None

    def send(self, data):
        self.sent.append(json.loads(data))
        self.on_command(self.sent[-1])

    def close(self):
        pass

    def receive(self, **message):
        self._on_message(json.dumps(message).encode())

    def answer(self, index, **outcome):
        self.receive(**{key: value for key, value in self.sent[index].items() if key in ("id", "sessionId")}, **outcome)
