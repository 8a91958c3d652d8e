"""What a file has besides its bytes and its mode: an owner, extended attributes and an access list."""

import ctypes
import errno
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Attributes:
    """A file's owner and extended attributes. On Linux its access list is one of those."""

    owner: int
    group: int
    extended: Mapping[str, bytes]


def read_attributes(path: Path) -> Attributes:
    """Of a link, its own. Extended attributes that this user may not read are left out."""
    status = path.lstat()
    extended = {}
    for name in _names(path):
        with suppress(OSError):
            extended[name] = _value(path, name)
    return Attributes(status.st_uid, status.st_gid, extended)


def give_attributes(path: Path, wanted: Attributes) -> bool:
    """As many as this user may give. Returns whether that was all of them."""
    present = read_attributes(path)
    is_whole = True
    if sys.platform != "win32" and (present.owner, present.group) != (wanted.owner, wanted.group):
        try:
            os.chown(path, wanted.owner, wanted.group, follow_symlinks=False)
        except OSError:
            is_whole = False
    for name, value in wanted.extended.items():
        if present.extended.get(name) != value:
            try:
                _set(path, name, value)
            except OSError:
                is_whole = False
    return is_whole


if sys.platform == "linux":

    def copy_access_list(source: Path, target: Path) -> bool:
        """Returns whether the target now has the same one, given the source's extended attributes."""
        # A new file inherits one from its folder, which the old file may not have had.
        inherited = "system.posix_acl_access"
        if inherited in _names(target) and inherited not in _names(source):
            os.removexattr(target, inherited)
        return True

    def _names(path: Path) -> list[str]:
        try:
            return os.listxattr(path, follow_symlinks=False)
        except OSError as error:
            if error.errno != errno.ENOTSUP:
                raise
            return []

    def _value(path: Path, name: str) -> bytes:
        return os.getxattr(path, name, follow_symlinks=False)

    def _set(path: Path, name: str, value: bytes) -> None:
        os.setxattr(path, name, value, follow_symlinks=False)

elif sys.platform == "darwin":
    # Python has no calls for these on macOS. See listxattr(2), getxattr(2), setxattr(2) and copyfile(3).
    _XATTR_NOFOLLOW = 1
    _COPYFILE_ACL = 1
    _libc = ctypes.CDLL(None, use_errno=True)
    _libc.listxattr.restype = _libc.getxattr.restype = ctypes.c_ssize_t

    def copy_access_list(source: Path, target: Path) -> bool:
        return bool(_libc.copyfile(os.fsencode(source), os.fsencode(target), None, _COPYFILE_ACL) == 0)

    def _names(path: Path) -> list[str]:
        size = _libc.listxattr(os.fsencode(path), None, ctypes.c_size_t(0), _XATTR_NOFOLLOW)
        if size <= 0:
            return []
        names = ctypes.create_string_buffer(size)
        size = _checked(_libc.listxattr(os.fsencode(path), names, ctypes.c_size_t(size), _XATTR_NOFOLLOW))
        return [os.fsdecode(name) for name in names.raw[:size].split(b"\0") if name]

    def _value(path: Path, name: str) -> bytes:
        named = os.fsencode(path), os.fsencode(name)
        size = _checked(_libc.getxattr(*named, None, ctypes.c_size_t(0), 0, _XATTR_NOFOLLOW))
        value = ctypes.create_string_buffer(size)
        size = _checked(_libc.getxattr(*named, value, ctypes.c_size_t(size), 0, _XATTR_NOFOLLOW))
        return value.raw[:size]

    def _set(path: Path, name: str, value: bytes) -> None:
        named = os.fsencode(path), os.fsencode(name)
        _checked(_libc.setxattr(*named, value, ctypes.c_size_t(len(value)), 0, _XATTR_NOFOLLOW))

    def _checked(result: int) -> int:
        if result < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return result

else:

    def copy_access_list(source: Path, target: Path) -> bool:
        """On Windows a file keeps its access list and its named streams by being written in place."""
        return False

    def _names(path: Path) -> list[str]:
        return []

    def _value(path: Path, name: str) -> bytes:
        raise OSError(errno.ENOTSUP, os.strerror(errno.ENOTSUP))

    def _set(path: Path, name: str, value: bytes) -> None:
        raise OSError(errno.ENOTSUP, os.strerror(errno.ENOTSUP))
