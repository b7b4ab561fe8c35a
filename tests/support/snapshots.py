import re


def ref_of(snapshot, start):
    """The ref of the one line that goes on with `start`, such as `button "Save"`."""
    refs = re.findall(rf"^(e\d+) {re.escape(start)}", snapshot, re.MULTILINE)
    assert len(refs) == 1, f"{len(refs)} lines have {start}:\n{snapshot}"
    return refs[0]


def without_refs(text):
    """The lines of a snapshot or a change report, with each ref as a bare `e`, and no page line."""
    return [re.sub(r"^e\d+ ", "e ", line) for line in text.splitlines() if not line.startswith('page "')]
