"""A workflow as a record of `workflows/index.json`. Fields that we do not know are kept as they are."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from autoclawd.app.capabilities import fields
from autoclawd.app.capabilities.fields import FileRecord, Line, Text, as_line
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowSource, WorkflowStep, WorkflowStepKind
from autoclawd.app.registry import as_json


def _as_kind(value: object) -> str:
    if (kind := as_line(value).lower()) not in list(WorkflowStepKind):
        raise ValueError(f"must be one of: {', '.join(WorkflowStepKind)}")
    return kind


def _as_source(value: object) -> str:
    source = as_line(value).lower()
    return source if source in list(WorkflowSource) else WorkflowSource.HAND


class _Step(FileRecord):
    kind: Annotated[WorkflowStepKind, BeforeValidator(_as_kind)]
    target: Line = ""
    name: Line = ""
    instructions: Text = ""
    inputs: fields.OrEmpty[dict[Line, Text]] = Field({}, max_length=fields.MOST_ITEMS)


class _Workflow(FileRecord):
    slug: fields.Slug
    name: Line = ""
    description: Text = ""
    emoji: Line = ""
    source: Annotated[WorkflowSource, BeforeValidator(_as_source)] = WorkflowSource.HAND
    inputs: fields.Slots = ()
    context: Text = ""
    project: fields.OptionalLine = None
    steps: fields.Items[_Step] = ()


def parse_workflow(given: object) -> Workflow:
    record = _Workflow.read(given)
    steps = tuple(WorkflowStep(**vars(step)) for step in record.steps)
    workflow = replace(Workflow(**vars(record)), name=record.name or record.slug, steps=steps)
    workflow.check()
    return workflow


def as_record(workflow: Workflow, before: Mapping[str, Any]) -> dict[str, Any]:
    record: dict[str, Any] = as_json(workflow)
    for slot in record["inputs"]:
        slot["required"] = slot.pop("is_required")
    # An entry is the same one after an edit if it has the same target, or the same name.
    for field, identity in (("steps", "target"), ("inputs", "name")):
        earlier = [each for each in fields.as_list(before.get(field)) if isinstance(each, dict)]
        for place, entry in enumerate(record[field]):
            if same := next((each for each in earlier if each.get(identity) == entry[identity]), None):
                earlier.remove(same)
                record[field][place] = same | entry
    return {**before, **record}
