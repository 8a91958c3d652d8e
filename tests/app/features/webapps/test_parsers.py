"""This feature's parsers, on good input that has been mangled."""

import pytest

from autoclawd.app.features.webapps.action_log import start_of, steps_in
from autoclawd.app.features.webapps.values import webapps
from tests.app.inputs.test_parsers import ADDRESSES, faults_of

LOG = {
    "version": 1,
    "startUrl": "http://127.0.0.1:80/a",
    "events": [
        {
            "ts": 1,
            "type": "click",
            "button": 1,
            "x": 1,
            "y": 2,
            "key": "Shift",
            "target": {"role": "a", "place": [1, 2]},
        },
        {"ts": 2, "type": "type", "text": "a", "input": "b"},
        {"ts": 3, "type": "key", "key": "Shift+Tab"},
        {"ts": 4, "type": "scroll", "x": 1, "y": 2, "by": [0, 3]},
    ],
}
PARSERS = {
    "key": (webapps.checked_key, ("Shift+Tab", "+")),
    "address": (webapps.checked_url, ADDRESSES),
    "action log": (lambda log: (steps_in(log), start_of(log)), (LOG,)),
}


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser_gives_a_value_or_a_clear_refusal(name):
    assert faults_of(*PARSERS[name]) == {}
