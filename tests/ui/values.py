"""Tasks and utterances as the windows get them."""

from dataclasses import replace
from datetime import UTC, datetime

from autoclawd.app.domain.checks import unchecked
from autoclawd.app.domain.diffs import Change, ChangeKind
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.observations import Observation, ObservationKind, PipelineStage, Source, UtterancePurpose
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.runs import Run
from autoclawd.app.domain.tasks import Priority, Quote, Task, TaskMode

# A Wednesday.
NOW = datetime(2026, 3, 11, 14, 30, tzinfo=UTC)


def change(path="app.py", **fields):
    plain = Change(path=path, kind=ChangeKind.MODIFIED, added=1, removed=0, is_binary=False, is_link=False)
    return replace(plain, **fields)


def quote(text, observation=1):
    heard = {"origin": Origin.OVERHEARD, "source": Source.MICROPHONE, "source_name": None, "at": NOW}
    return Quote(observation=str(observation), text=text, **heard)


def utterance(text, **fields):
    plain = {"id": "1", "raw": text, "text": text, "at": NOW, "session": "live", "analysed_by": None}
    plain |= {"kind": ObservationKind.UTTERANCE, "stage": PipelineStage.STORED, "purpose": UtterancePurpose.RUN}
    return Observation(**plain | {"origin": Origin.OVERHEARD, "source": Source.MICROPHONE} | fields)


def run(**fields):
    plain = Run(id="r", status=TaskStatus.REVIEW, cost_usd=0, seconds=1, summary="", request=None, started_at=NOW)
    return replace(plain, **fields)


def task(title="Add a health check", **fields):
    plain = dict.fromkeys(("project_basis", "due", "remind_at", "starts_at", "assignee", "needs"))
    plain |= dict.fromkeys(("tags", "evidence", "quotes", "files", "changes", "runs"), ())
    plain |= {"id": title, "title": title, "details": "", "reason": "", "project": "shop", "project_id": "shop"}
    plain |= {
        "origin": Origin.OVERHEARD,
        "mode": TaskMode.ASK,
        "status": TaskStatus.PROPOSED,
        "priority": Priority.NORMAL,
    }
    plain |= {"confidence": 0.9, "cost_usd": 0, "is_standalone": False, "is_all_day": False}
    return Task(**plain | {"created_at": NOW, "updated_at": NOW} | fields)


def checked(status, *changes, command="python3 -m pytest && ./ci.sh"):
    changes = changes or (change(),)
    check = replace(unchecked(command, changes, ""), status=status)
    return task(status=TaskStatus.REVIEW, runs=(run(),), changes=changes, check=check)
