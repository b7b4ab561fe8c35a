"""The relay's state: who may connect, who has, and who is watching."""

import contextlib
from collections.abc import Iterator

from cdp_proxy.dispatch.feed import Feed
from cdp_proxy.errors import Unauthorized
from cdp_proxy.relay.protocol.credentials import KEY_SHAPE, digest_of, fingerprint_of
from cdp_proxy.relay.protocol.errors import UnknownInstance
from cdp_proxy.relay.server.keys import MAX_PENDING, Keys, Pending
from cdp_proxy.relay.server.machine import Machine
from cdp_proxy.relay.server.queued import QueuedRequests


class Hub:
    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self.pending = Pending()
        self.machines: dict[str, Machine] = {}
        self.queued = QueuedRequests()
        self.feed = Feed()
        self._audience = 0

    @property
    def online(self) -> list[Machine]:
        return [machine for machine in self.machines.values() if machine.link]

    def machine(self, instance_id: str) -> Machine:
        if instance_id not in self.keys.paired:
            raise UnknownInstance(f"No paired machine has the id {instance_id[:100]!r}.")
        if instance_id not in self.machines:
            made = self.machines[instance_id] = Machine(instance_id, self._came_or_went)
            made.on_handoff = lambda: self.feed.publish("handoff", instanceId=instance_id)
        return self.machines[instance_id]

    def label(self, instance_id: str) -> str:
        machine = self.machines.get(instance_id)
        return self.keys.paired[instance_id].label or (machine.facts.get("name", "") if machine else "")

    def admit(self, key: str, name: str, address: str | None) -> Machine:
        """The one machine that this key speaks for."""
        if not KEY_SHAPE.fullmatch(key):
            raise Unauthorized("This needs a machine's key, as Authorization: Bearer KEY.")
        digest = digest_of(key)
        if self.keys.is_paired(digest):
            return self.machine(fingerprint_of(digest))
        entry = self.pending.note(digest, name, address)
        if entry is None:
            raise Unauthorized(
                f"This key is not paired, and the list of {MAX_PENDING} pending keys is full.",
                next="The relay's admin can add it with POST /keys.",
            )
        if entry["attempts"] == 1:
            self.feed.publish("pending", fingerprint=entry["fingerprint"], name=name)
        raise Unauthorized("This key is not paired.", next="The relay's admin can now allow it.")

    def pair(self, digest: str, label: str) -> str:
        self.keys.add(digest, label)
        self.pending.drop(digest)
        self.feed.publish("key", fingerprint=fingerprint_of(digest), paired=True)
        return fingerprint_of(digest)

    def revoke(self, fingerprint: str) -> None:
        self.keys.remove(fingerprint)
        self.forget(fingerprint, "its key was removed")
        self.feed.publish("key", fingerprint=fingerprint, paired=False)

    def forget(self, instance_id: str, reason: str) -> None:
        if machine := self.machines.pop(instance_id, None):
            machine.end(reason)
        self.queued.forget(instance_id)

    def clear(self, reason: str) -> None:
        for instance_id in list(self.machines):
            self.forget(instance_id, reason)
        self.pending.clear()
        self.feed.publish("cleared")

    @contextlib.contextmanager
    def watched(self) -> Iterator[None]:
        """While a dashboard is open, a machine with no window has somebody to ask."""
        self._count_audience(1)
        try:
            yield
        finally:
            self._count_audience(-1)

    def _count_audience(self, change: int) -> None:
        before, self._audience = self._audience, self._audience + change
        if bool(before) != bool(self._audience):
            for machine in self.online:
                self._tell_audience(machine)

    def _tell_audience(self, machine: Machine) -> None:
        if machine.link:
            machine.link.post({"type": "audience", "present": bool(self._audience)})

    def _came_or_went(self, machine: Machine) -> None:
        self._tell_audience(machine)
        self.feed.publish("machine", instanceId=machine.id, online=machine.link is not None)
