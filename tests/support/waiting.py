import time

TIMEOUT = 20  # seconds; every wait in the tests is bounded by this one unit


def eventually(check, seconds=TIMEOUT):
    """Returns the first truthy result of `check()`."""
    deadline, pause = time.monotonic() + seconds, 0.01
    while not (result := check()):
        assert time.monotonic() < deadline, f"still {result!r} after {seconds} s"
        time.sleep(pause := min(1.3 * pause, 0.1))
    return result
