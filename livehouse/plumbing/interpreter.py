"""How a process that is wholly ours tunes Python. The library never does."""

import atexit
import gc
import sys

_OBJECTS_BETWEEN_SWEEPS = 50_000
_OBJECTS_BETWEEN_SHORT_SWEEPS = 2000
_THREAD_TURN_S = 0.0002


def tune_for_a_command() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_SWEEPS)  # a start makes many, and no garbage
    atexit.register(gc.freeze)  # or the exit would sweep every module again


def tune_for_serving() -> None:
    """Call it once all is imported."""
    gc.freeze()  # or each full collection walks every library, while tips wait
    gc.set_threshold(_OBJECTS_BETWEEN_SHORT_SWEEPS)  # a command's rare sweeps take 15 ms each
    # At each query a tip gives way to other threads, and by default a busy one keeps it waiting for 5 ms.
    sys.setswitchinterval(_THREAD_TURN_S)
