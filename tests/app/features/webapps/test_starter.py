"""What a trigger gives a routine, and what MCP is told of routines."""

import pytest

from autoclawd.app.domain.errors import Forbidden
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.schedules import StartArguments
from autoclawd.app.domain.starting import Arrival
from autoclawd.app.features.webapps.starter import RoutineStarter
from autoclawd.app.registry import as_json


def test_only_a_file_that_arrived_is_uploaded_and_mcps_list_is_brief(visitor, site, tmp_path):
    taught, arrived, private = (tmp_path / name for name in ("taught.txt", "arrived.txt", "private.txt"))
    for file in (taught, arrived, private):
        file.write_text("Scan")
    upload = {"type": "upload", "ts": 0, "files": [str(taught)], "input": "scan"}
    core = visitor.core
    routine = core.call("routines_add", webapp=visitor.app.id, name="Send", log={"version": 1, "events": [upload]})
    starter = core.get(RoutineStarter)

    def uploaded(arrival):
        started = starter.start_granted(routine.id, StartArguments(), arrival)
        core.call("replays_stop", id=started)
        return core.call("replays_show", id=started).inputs["scan"]

    assert uploaded(Arrival(file=arrived)) == str(arrived)
    assert uploaded(Arrival(fields={"scan": str(private)})) == str(taught)
    with pytest.raises(Forbidden):
        starter.replay_granted(routine, {"scan": str(private)}, [str(arrived)])
    assert as_json(core.call("routines_brief", Origin.AGENT)) == [
        {"id": routine.id, "webapp_id": routine.webapp_id, "name": "Send", "inputs": {"scan": ""}, "is_granted": False}
    ]
