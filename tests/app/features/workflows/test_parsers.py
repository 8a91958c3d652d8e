"""This feature's parsers, on good input that has been mangled."""

from autoclawd.app.features.workflows.records import parse_workflow
from tests.app.inputs.test_parsers import faults_of

WORKFLOW = {
    "slug": "a",
    "name": "A",
    "inputs": [{"name": "b"}],
    "steps": [{"kind": "skill", "target": "c", "inputs": {"d": "{{b}}"}}],
}


def test_a_workflow_is_read_or_clearly_refused():
    assert faults_of(parse_workflow, (WORKFLOW,)) == {}
