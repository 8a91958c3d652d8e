import pytest

from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.domain.verdicts import CallAllowed, CallRefused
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
            {AccessRequest(Access.READ, str(tmp_path / "granted.txt")), AccessRequest(Access.HOST, "*.granted.invalid")}
        ),
        is_sandboxed=True,
    )


@pytest.mark.parametrize(
    ("tool", "arguments", "verdict"),
    [
        ("Write", {"file_path": "src/new.py"}, CallAllowed),
        ("Grep", {"pattern": "x"}, CallAllowed),
        ("Glob", {"pattern": "**/*.py"}, CallAllowed),
        ("Glob", {"pattern": "TMP/home/runs/1/copy/src/**/*.py"}, CallAllowed),
        ("Glob", {"pattern": "TMP/home/runs/1/copy/*/../../*"}, CallRefused),
        ("Glob", {"pattern": "TMP/home/runs/1/copy*/*"}, CallRefused),
        ("Glob", {"pattern": "TMP/home/runs/1/copy/out/*"}, AccessRequest),
        ("Write", {"file_path": "TMP/scratch/a.txt"}, CallAllowed),
        ("Bash", {"command": "make"}, CallAllowed),
        ("Read", {"file_path": "../claude/projects/long.txt"}, CallAllowed),
        ("Read", {"file_path": "TMP/granted.txt"}, CallAllowed),
        ("Write", {"file_path": "TMP/granted.txt"}, AccessRequest),
        ("Read", {"file_path": "~/.ssh/id_rsa"}, AccessRequest),
        ("Edit", {"file_path": "out/file"}, AccessRequest),
        ("Write", {"file_path": "../claude/projects/long.txt"}, CallRefused),
        ("Write", {"file_path": "sub/.GIT/config"}, CallRefused),
        ("Read", {"file_path": "out/../file"}, CallRefused),
        ("Read", {"file_path": "TMP/home/token"}, CallRefused),
        ("Read", {"file_path": "TMP/HOME/token"}, CallRefused),
        ("Read", {"file_path": "/proc/self/environ"}, CallRefused),
        ("Read", {"file_path": "a\0b"}, CallRefused),
        ("Grep", {"pattern": "x", "path": "TMP"}, CallRefused),
        ("Write", {"file_path": "original/app.py"}, CallRefused),
        ("Glob", {"pattern": "../**"}, CallRefused),
        ("Glob", {"pattern": "{a,/etc}/*"}, CallRefused),
        ("Bash", {"command": "make", "dangerouslyDisableSandbox": True}, CallRefused),
        ("WebFetch", {"url": "http://example.invalid"}, AccessRequest),
        ("WebFetch", {"url": "https://docs.granted.invalid/a?b"}, CallAllowed),
        ("WebFetch", {"url": "https://notgranted.invalid"}, AccessRequest),
        ("WebFetch", {"url": "https://docs.granted.invalid@other.invalid"}, CallRefused),
        ("WebFetch", {"url": "file:///etc/passwd"}, CallRefused),
        ("WebSearch", {"query": "x"}, AccessRequest),
        ("mcp__notes__read", {}, CallRefused),
        ("mcp__autoclawd__list_todos", {}, CallAllowed),
        (ASK, {"kind": "key", "target": "DB_KEY"}, AccessRequest),
        (ASK, {"kind": "key", "target": "ANTHROPIC_API_KEY"}, CallRefused),
        (ASK, {"kind": "key", "target": "UNSET"}, CallRefused),
        (ASK, {"kind": "mcp", "target": "notes"}, AccessRequest),
        (ASK, {"kind": "read", "target": "TMP"}, CallRefused),
        (ASK, {"kind": "host", "target": "*"}, CallRefused),
        (ASK, {"kind": "host", "target": "*.com"}, CallRefused),
        (ASK, {"kind": "shell", "target": "make"}, CallRefused),
        ("NotebookEdit", {}, CallRefused),
    ],
)
def test_a_call_is_judged_by_where_it_really_leads(bounds, tmp_path, tool, arguments, verdict):
    given = {name: str(value).replace("TMP", str(tmp_path)) for name, value in arguments.items()}
    assert type(judge(tool, given, bounds)) is verdict


def test_a_request_names_the_place_behind_a_link(bounds, tmp_path):
    assert judge("Edit", {"file_path": "out/a"}, bounds) == AccessRequest(
        Access.WRITE, str(tmp_path / "elsewhere/deep/a")
    )
