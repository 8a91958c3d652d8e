import pytest

from autoclawd.app.domain.grants import Access, Request
from autoclawd.app.domain.verdicts import Allowed, Refused
from autoclawd.app.tasks.policy import Bounds, judge
from autoclawd.app.tasks.requests import Grantable

ASK = "mcp__autoclawd__request_access"


@pytest.fixture
def bounds(tmp_path):
    home = tmp_path / "home"
    (copy := home / "runs/1/copy").mkdir(parents=True)
    (copy / "out").symlink_to(tmp_path / "elsewhere/deep")
    (copy / "original").symlink_to(tmp_path / "shop")
    return Bounds(
        copy=copy,
        scratch=tmp_path / "scratch",
        readable=(home / "runs/1/claude/projects",),
        grantable=Grantable(home=home, project=tmp_path / "shop", key={"DB_KEY": "x"}.get, servers=lambda: ["notes"]),
        granted=frozenset(
            {Request(Access.READ, str(tmp_path / "granted.txt")), Request(Access.HOST, "*.granted.invalid")}
        ),
        is_sandboxed=True,
    )


@pytest.mark.parametrize(
    ("tool", "arguments", "verdict"),
    [
        ("Write", {"file_path": "src/new.py"}, Allowed),
        ("Grep", {"pattern": "x"}, Allowed),
        ("Glob", {"pattern": "**/*.py"}, Allowed),
        ("Glob", {"pattern": "TMP/home/runs/1/copy/src/**/*.py"}, Allowed),
        ("Glob", {"pattern": "TMP/home/runs/1/copy/*/../../*"}, Refused),
        ("Glob", {"pattern": "TMP/home/runs/1/copy*/*"}, Refused),
        ("Glob", {"pattern": "TMP/home/runs/1/copy/out/*"}, Request),
        ("Write", {"file_path": "TMP/scratch/a.txt"}, Allowed),
        ("Bash", {"command": "make"}, Allowed),
        ("Read", {"file_path": "../claude/projects/long.txt"}, Allowed),
        ("Read", {"file_path": "TMP/granted.txt"}, Allowed),
        ("Write", {"file_path": "TMP/granted.txt"}, Request),
        ("Read", {"file_path": "~/.ssh/id_rsa"}, Request),
        ("Edit", {"file_path": "out/file"}, Request),
        ("Write", {"file_path": "../claude/projects/long.txt"}, Refused),
        ("Write", {"file_path": "sub/.GIT/config"}, Refused),
        ("Read", {"file_path": "out/../file"}, Refused),
        ("Read", {"file_path": "TMP/home/token"}, Refused),
        ("Read", {"file_path": "TMP/HOME/token"}, Refused),
        ("Read", {"file_path": "/proc/self/environ"}, Refused),
        ("Read", {"file_path": "a\0b"}, Refused),
        ("Grep", {"pattern": "x", "path": "TMP"}, Refused),
        ("Write", {"file_path": "original/app.py"}, Refused),
        ("Glob", {"pattern": "../**"}, Refused),
        ("Glob", {"pattern": "{a,/etc}/*"}, Refused),
        ("Bash", {"command": "make", "dangerouslyDisableSandbox": True}, Refused),
        ("WebFetch", {"url": "http://example.invalid"}, Request),
        ("WebFetch", {"url": "https://docs.granted.invalid/a?b"}, Allowed),
        ("WebFetch", {"url": "https://notgranted.invalid"}, Request),
        ("WebFetch", {"url": "https://docs.granted.invalid@other.invalid"}, Refused),
        ("WebFetch", {"url": "file:///etc/passwd"}, Refused),
        ("WebSearch", {"query": "x"}, Request),
        ("mcp__notes__read", {}, Refused),
        ("mcp__autoclawd__list_todos", {}, Allowed),
        (ASK, {"kind": "key", "target": "DB_KEY"}, Request),
        (ASK, {"kind": "key", "target": "ANTHROPIC_API_KEY"}, Refused),
        (ASK, {"kind": "key", "target": "UNSET"}, Refused),
        (ASK, {"kind": "mcp", "target": "notes"}, Request),
        (ASK, {"kind": "read", "target": "TMP"}, Refused),
        (ASK, {"kind": "host", "target": "*"}, Refused),
        (ASK, {"kind": "host", "target": "*.com"}, Refused),
        (ASK, {"kind": "shell", "target": "make"}, Refused),
        ("NotebookEdit", {}, Refused),
    ],
)
def test_a_call_is_judged_by_where_it_really_leads(bounds, tmp_path, tool, arguments, verdict):
    given = {name: str(value).replace("TMP", str(tmp_path)) for name, value in arguments.items()}
    assert type(judge(tool, given, bounds)) is verdict


def test_a_request_names_the_place_behind_a_link(bounds, tmp_path):
    assert judge("Edit", {"file_path": "out/a"}, bounds) == Request(Access.WRITE, str(tmp_path / "elsewhere/deep/a"))
