"""The history that a run's copy is given: what leads to the project's HEAD, and nothing else of its repository.

Objects are packed anew rather than shared, since the user's also hold stashes, other branches and dropped commits.
"""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from autoclawd.app.storage.home import remove_locked, write_atomically
from autoclawd.app.tasks.disk_space import require_room
from autoclawd.app.tasks.enclosing import EnclosingRepository
from autoclawd.app.tasks.git import git

MOST_COMMITS = 10_000
# A history that is larger, as one with videos may be, is cut to its last commits.
MOST_BYTES = 500_000_000
FEW_COMMITS = 20

_PACKING = ("-c", "core.fsync=none", "-c", "core.compression=1", "pack-objects", "-q", "--window=0")
_PERSON = re.compile(rb"^(author|committer) ([^<>\n]*?) ?<([^<>\n]*)> (\d+ [-+]\d{4})$", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class PackedHistory:
    """`source` is the project's commit, and `head` the same in this history. `withheld` are files' objects."""

    source: str
    head: str
    refs: dict[str, str] = field(default_factory=dict)
    shallow: list[str]
    withheld: list[str]


class CopyHistory:
    """A bare repository that the run can read and cannot change. It can be dropped, and packed again."""

    def __init__(self, run_folder: Path) -> None:
        self.folder = run_folder / "history"
        self.objects = self.folder / "objects"
        self._record = run_folder / "history.json"
        self._whole = self.folder / "whole"

    def pack(self, enclosing: EnclosingRepository, is_private: Callable[[str], bool]) -> PackedHistory | None:
        """None if no commit has touched the project. Files whose path `is_private` are left out of every commit."""
        packed = self._pack(enclosing, enclosing.head, lambda _, path: is_private(path)) if enclosing.head else None
        if packed:
            write_atomically(self._record, json.dumps(asdict(packed)).encode())
        return packed

    def exists(self) -> bool:
        return self._record.exists()

    def is_shelved(self) -> bool:
        return self._record.exists() and not self._whole.exists()

    def repack(self, enclosing: EnclosingRepository) -> bool:
        """As it first was, unless the project no longer has that commit."""
        earlier = PackedHistory(**json.loads(self._record.read_bytes()))
        if git("cat-file", "-e", earlier.source, cwd=enclosing.project, ok=(0, 1, 128), as_user=True).returncode:
            return False
        withheld = set(earlier.withheld)
        packed = self._pack(enclosing, earlier.source, lambda id, _: id in withheld)
        return packed is not None and packed.head == earlier.head

    def shelve(self) -> None:
        self._whole.unlink(missing_ok=True)
        remove_locked(self.folder)

    def remove(self) -> None:
        self._record.unlink(missing_ok=True)
        self.shelve()

    def _pack(
        self, enclosing: EnclosingRepository, source: str, is_withheld: Callable[[str, str], bool]
    ) -> PackedHistory | None:
        self.shelve()
        size = sum(pack.stat().st_size for pack in enclosing.objects.glob("pack/*.pack"))
        limit = f"--max-count={MOST_COMMITS if size <= MOST_BYTES else FEW_COMMITS}"
        if enclosing.prefix:
            parents = _parents(_read(enclosing, "rev-list", "--parents", "--topo-order", limit, source, "--", "."))
            trees = _trees(enclosing, parents)
            if not trees.get(next(iter(parents), "")):
                return None
            starts = list(dict.fromkeys(filter(None, trees.values())))
            tags = {}
        else:
            parents = _parents(_read(enclosing, "rev-list", "--parents", limit, source))
            tags = _refs(enclosing, parents)
            starts = [*parents]
        walk = ("rev-list", "--objects", "--no-walk=unsorted", "--missing=allow-any", "--stdin")
        listed = _read(enclosing, *walk, given="".join(f"{id}\n" for id in starts).encode()).split(b"\n")[:-1]
        kept, withheld = _sifted(enclosing, source, listed, is_withheld)
        require_room(self.folder.parent, min(size, MOST_BYTES), "A copy of the project's history")
        make_repository(self.folder, enclosing.object_format, is_bare=True)
        # Packed from our side: git would put its temporary files among the user's objects.
        alternates = self.objects / "info/alternates"
        alternates.write_bytes(os.fsencode(enclosing.objects) + b"\n")
        try:
            wanted = b"\n".join([*kept, *map(str.encode, tags.values()), b""])
            git("--git-dir", ".", *_PACKING, "--delta-base-offset", "objects/pack/pack", cwd=self.folder, given=wanted)
        finally:
            alternates.unlink()
        if enclosing.prefix:
            head = self._commit_trees(enclosing, parents, trees)
            shallow = []
        else:
            cut = set(enclosing.shallow())
            head = source
            shallow = [id for id, own in parents.items() if id in cut or not all(each in parents for each in own)]
        self._whole.touch()
        return PackedHistory(source=source, head=head, refs=tags, shallow=shallow, withheld=withheld)

    def _commit_trees(
        self, enclosing: EnclosingRepository, parents: Mapping[str, list[str]], trees: Mapping[str, str]
    ) -> str:
        """The commits that touched a package, as if it had always been a repository of its own. Returns the last."""
        marks = {id: b":%d" % number for number, id in enumerate(reversed(list(parents)), 1)}
        stream = []
        for id, commit in zip(marks, _commits(enclosing, list(marks)), strict=True):
            header, _, message = commit.partition(b"\n\n")
            people = {found[1]: b"%s <%s> %s" % found.groups()[1:] for found in _PERSON.finditer(header)}
            own = [marks[each] for each in parents[id] if each in marks]
            stream += [
                b"reset refs/heads/package\ncommit refs/heads/package\nmark %s\n" % marks[id],
                *(b"%s %s\n" % (role, people.get(role, b"<> 0 +0000")) for role in (b"author", b"committer")),
                b"data %d\n%s\n" % (len(message), message),
                *(b"%s %s\n" % (b"merge" if place else b"from", mark) for place, mark in enumerate(own)),
                b'M 040000 %s ""\n\n' % trees[id].encode() if trees[id] else b"deleteall\n\n",
            ]
        stream.append(b"get-mark :%d\n" % len(marks))
        importing = ("-c", "core.fsync=none", "fast-import", "--quiet", "--date-format=raw-permissive")
        return git("--git-dir", ".", *importing, cwd=self.folder, given=b"".join(stream)).stdout.decode().strip()


def make_repository(folder: Path, object_format: str, *, is_bare: bool, settings: str = "") -> None:
    """What `git init` would write, for less than the cost of starting it."""
    for name in ("objects/info", "objects/pack", "refs/heads", "refs/tags", "info", "hooks"):
        (folder / name).mkdir(parents=True)
    (folder / "HEAD").write_bytes(b"ref: refs/heads/main\n")
    is_usual = object_format == "sha1"
    core = f"[core]\nrepositoryformatversion = {int(not is_usual)}\nbare = {is_bare}\nfilemode = {os.name == 'posix'}\n"
    extensions = "" if is_usual else f"[extensions]\nobjectformat = {object_format}\n"
    (folder / "config").write_text(core + extensions + settings, "utf-8")


def _read(enclosing: EnclosingRepository, *arguments: str, given: bytes = b"") -> bytes:
    return git("--no-replace-objects", *arguments, cwd=enclosing.project, given=given, as_user=True).stdout


def _parents(listed: bytes) -> dict[str, list[str]]:
    return {ids[0]: ids[1:] for ids in map(str.split, listed.decode().splitlines())}


def _trees(enclosing: EnclosingRepository, commits: Mapping[str, object]) -> dict[str, str]:
    """The package's folder in each commit, or "" where there was none."""
    asked = b"".join(os.fsencode(f"{id}:{enclosing.prefix}\n") for id in commits)
    answers = _read(enclosing, "cat-file", "--batch-check=%(objecttype) %(objectname)", given=asked).splitlines()
    return {id: each[5:].decode() if each[:5] == b"tree " else "" for id, each in zip(commits, answers, strict=True)}


def _commits(enclosing: EnclosingRepository, ids: list[str]) -> Iterator[bytes]:
    output = _read(enclosing, "cat-file", "--batch=%(objectsize)", given="\n".join(ids).encode())
    start = 0
    while start < len(output):
        body = output.index(b"\n", start) + 1
        end = body + int(output[start:body])
        yield output[body:end]
        start = end + 1


def _refs(enclosing: EnclosingRepository, commits: Mapping[str, object]) -> dict[str, str]:
    """The branches and tags that point into the history. Builds take their version from the tags."""
    shape = "--format=%(refname) %(objectname) %(*objectname)"
    listed = os.fsdecode(_read(enclosing, "for-each-ref", shape, "refs/heads", "refs/tags")).split("\n")[:-1]
    refs = (line.rstrip(" ").split(" ") for line in listed)
    return {ref[0]: ref[1] for ref in refs if ref[-1] in commits}


def _sifted(
    enclosing: EnclosingRepository, source: str, listed: list[bytes], is_withheld: Callable[[str, str], bool]
) -> tuple[list[bytes], list[str]]:
    """The lines of objects to pack, and the ids of those left out."""
    named = (os.fsdecode(line).partition(" ") for line in listed)
    doubtful = {id for id, _, path in named if path and is_withheld(id, path)}
    if not doubtful:
        return listed, []
    # The same bytes may be in a file that is tracked today, as when .env began as a copy of .env.example.
    today = re.findall(r"blob (\w+)\t([^\0]*)", os.fsdecode(_read(enclosing, "ls-tree", "-r", "-z", source)))
    doubtful -= {id for id, path in today if not is_withheld(id, path)}
    kinds = _read(enclosing, "cat-file", "--batch-check", given="\n".join(doubtful).encode()).decode()
    withheld = set(re.findall(r"(\w+) blob ", kinds))
    return [line for line in listed if line.partition(b" ")[0].decode() not in withheld], sorted(withheld)
