import pytest

from autoclawd.app.domain.checks import CheckStatus
from autoclawd.app.features.whatsapp.owner.notices import notice
from tests.ui.values import checked


@pytest.mark.parametrize("status", CheckStatus)
def test_the_verdict_of_a_diffs_check_leads_its_notice(status):
    diff = checked(status)
    assert diff.check.headline.lower() in notice(diff).text.splitlines()[0]
