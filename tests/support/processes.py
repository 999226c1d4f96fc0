"""Finding processes that should have ended."""

import contextlib
import time

import psutil


def survivors(folder):
    """Those that `contestants.spin` noted there and that still run. They are then killed."""
    numbers = [int(file.stem) for file in [*folder.glob("*.hung"), *folder.glob("*.child")]]
    assert numbers
    for _ in range(200):  # a kill takes a moment
        if not any(map(_is_running, numbers)):
            break
        time.sleep(0.05)
    left = list(filter(_is_running, numbers))
    for number in left:
        psutil.Process(number).kill()
    return left


def _is_running(number):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(number).status() != psutil.STATUS_ZOMBIE
    return False
