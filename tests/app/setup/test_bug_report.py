import logging

from autoclawd.app.settings.schema import BadValue
from autoclawd.app.system.logs import logging_to
from tests.fixtures.environment import KEY
from tests.fixtures.product import make_project


def test_the_report_says_what_failed_and_where_but_nothing_private(command, tmp_path):
    command.call("projects_add", path=make_project(tmp_path / "zanzibar"))
    (tmp_path / "zanzibar").rename(tmp_path / "moved")
    command.call("settings_set", key="hearing.microphone", value="Zanzibar's AirPods")
    command.call("settings_set", key="runs.max_turns", value=7)
    with logging_to(command.home.logs):
        try:
            command.call("settings_set", key="runs.max_turns", value="zanzibar")
        except BadValue:
            logging.getLogger("autoclawd.app.tasks.runner").exception("Zanzibar\nZanzibar")

    *probes, written = command.call("doctor", only=["Projects", "git"], report=True)

    file = command.home.logs / "report.txt"
    report = file.read_text()
    assert "zanzibar" in probes[-1].detail and str(file) in written.detail
    for expected in ("git: ok", "Projects: UserError at app/domain/projects.py:", "runs.max_turns = 7", "\npydantic 2"):
        assert expected in report
    assert "ERROR autoclawd.app.tasks.runner BadValue app/" in report
    assert "hearing.microphone = (changed)" in report
    assert [each for each in ("zanzibar", KEY, str(tmp_path), " /") if each.lower() in report.lower()] == []
