"""This feature's parsers, on good input that has been mangled."""

import json

from autoclawd.app.features.learning.drafts import MANIFEST, record_of
from tests.app.inputs.test_parsers import CAPABILITY, faults_of


def test_a_learned_capability_is_read_or_clearly_refused():
    assert faults_of(lambda given: list(record_of({MANIFEST: json.dumps(given)})), (CAPABILITY,)) == {}
