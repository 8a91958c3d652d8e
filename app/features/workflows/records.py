"""A workflow as a record of `workflows/index.json`. Fields that we do not know are kept as they are."""

from collections.abc import Mapping
from typing import Any

from autoclawd.app.capabilities import fields
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.skills import is_slug
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowSource, WorkflowStep, WorkflowStepKind
from autoclawd.app.registry import as_json


def parse_workflow(record: object) -> Workflow:
    given = fields.mapping(record, "the record")
    if not is_slug(slug := fields.line(given.get("slug"), "slug")):
        raise UserError("It needs a `slug` of letters, digits and dashes.")
    source = fields.line(given.get("source"), "source").lower()
    workflow = Workflow(
        slug=slug,
        name=fields.line(given.get("name"), "name") or slug,
        description=fields.text(given.get("description"), "description"),
        emoji=fields.line(given.get("emoji"), "emoji"),
        source=WorkflowSource(source) if source in list(WorkflowSource) else WorkflowSource.HAND,
        inputs=fields.slots(given.get("inputs"), "inputs"),
        context=fields.text(given.get("context"), "context"),
        project=fields.line(given.get("project"), "project") or None,
        steps=tuple(_step(fields.mapping(each, "steps")) for each in fields.items(given.get("steps"), "steps")),
    )
    workflow.check()
    return workflow


def _step(given: Mapping[str, Any]) -> WorkflowStep:
    if (kind := fields.line(given.get("kind"), "kind").lower()) not in list(WorkflowStepKind):
        raise UserError(f"Each step needs a `kind`, one of: {', '.join(WorkflowStepKind)}.")
    inputs = fields.items(list(fields.mapping(given.get("inputs"), "inputs").items()), "inputs")
    return WorkflowStep(
        kind=WorkflowStepKind(kind),
        target=fields.line(given.get("target"), "target"),
        name=fields.line(given.get("name"), "name"),
        instructions=fields.text(given.get("instructions"), "instructions"),
        inputs={fields.line(name, "inputs"): fields.text(value, "inputs") for name, value in inputs},
    )


def as_record(workflow: Workflow, before: Mapping[str, Any]) -> dict[str, Any]:
    record: dict[str, Any] = as_json(workflow)
    for slot in record["inputs"]:
        slot["required"] = slot.pop("is_required")
    # An entry is the same one after an edit if it has the same target, or the same name.
    for field, identity in (("steps", "target"), ("inputs", "name")):
        earlier = [each for each in fields.items(before.get(field), field) if isinstance(each, dict)]
        for place, entry in enumerate(record[field]):
            if same := next((each for each in earlier if each.get(identity) == entry[identity]), None):
                earlier.remove(same)
                record[field][place] = same | entry
    return {**before, **record}
