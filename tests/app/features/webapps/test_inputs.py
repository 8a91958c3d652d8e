"""Bad action logs, keys and addresses."""

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.action_log import steps_in


def test_an_action_log_that_is_not_json_is_refused_with_its_line():
    with pytest.raises(UserError, match="not valid JSON at line 2"):
        steps_in('{"version": 1,\n"events": [,]}')
