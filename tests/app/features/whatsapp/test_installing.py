import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.whatsapp.accounts import installing


def test_the_packaged_app_does_not_try_to_install_whatsapp_into_itself(monkeypatch):
    monkeypatch.setattr(installing, "IS_BUNDLED", True)
    with pytest.raises(UserError, match="WhatsApp's client"):
        installing.install()
