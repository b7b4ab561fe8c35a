import time

TIMEOUT = 20  # seconds; every wait in the tests is bounded by this one unit


def eventually(check, seconds=TIMEOUT):
    """Returns the first truthy result of `check()`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still {result!r} after {seconds} s"
        time.sleep(0.02)
    return result
