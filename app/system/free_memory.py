"""Memory that has been freed stays with the process, until the system's allocator is told to give it back."""

import ctypes
import functools
import sys

_M_ARENA_MAX = -8
_HEAP_OPTIMIZE_RESOURCES = 3


def use_one_heap() -> None:
    """Call it before any thread starts. glibc gives each thread a heap, whose free end it cannot be made to return."""
    if sys.platform == "linux" and hasattr(_c_library(), "malloc_trim"):
        _c_library().mallopt(_M_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    if sys.platform == "win32":
        version_and_flags = (ctypes.c_uint32 * 2)(1, 0)
        size = ctypes.c_size_t(ctypes.sizeof(version_and_flags))
        _c_library().HeapSetInformation(None, _HEAP_OPTIMIZE_RESOURCES, version_and_flags, size)
    elif sys.platform == "darwin":
        # From every zone, as much as it can.
        _c_library().malloc_zone_pressure_relief(None, ctypes.c_size_t(0))
    elif hasattr(_c_library(), "malloc_trim"):
        # Only glibc has the call, and only glibc needs it.
        _c_library().malloc_trim(ctypes.c_size_t(0))


@functools.cache
def _c_library() -> ctypes.CDLL:
    if sys.platform == "win32":
        return ctypes.WinDLL("kernel32")
    return ctypes.CDLL(None)
