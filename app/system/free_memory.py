"""Memory that a model has freed stays with the process on Linux, until the C library is told to give it back."""

import ctypes
import sys


def give_back_free_memory() -> None:
    # Only glibc has the call, and only glibc needs it.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
