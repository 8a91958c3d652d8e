from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.domain.hashed_text import hashed_text
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason


def test_classes_are_spelled_as_they_are_stored():
    state = (TaskStatus.WAITING, WaitReason.PERMISSION, [(AccessRequest(Access.HOST, "é.example"),)], None)
    assert hashed_text(state) == (
        "(<Status.WAITING: 'waiting'>, <Need.PERMISSION: 'permission'>, "
        "[(Request(access=<Access.HOST: 'host'>, target='é.example', why='', is_for_the_run=False),)], None)"
    )


def test_plain_values_are_spelled_as_python_does():
    value = ((), [], ("é",), [1.5, None, "AccessRequest("])
    assert hashed_text(value, ascii) == ascii(value)
