import pytest

from autoclawd.app.features.whatsapp.accounts import link, sender
from tests.app.features.whatsapp.phones import WhatsAppStandIn, paired
from tests.fixtures.core import Core


@pytest.fixture(autouse=True)
def _never_the_real_child(monkeypatch):
    monkeypatch.setattr(link, "CHILD", "tests.app.features.whatsapp.phones")


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setattr(link, "FIRST_DELAY_SECONDS", 0.01)
    monkeypatch.setattr(sender, "RETRY_SECONDS", (0.01, 0.01))
    with WhatsAppStandIn() as service:
        for name, value in service.variables.items():
            monkeypatch.setenv(name, value)
        yield service


@pytest.fixture
def app(service, tmp_path, api):
    core = Core(tmp_path, api)
    core.environment["AUTOCLAWD_WHATSAPP__PACE_SECONDS"] = "0"
    yield core
    core.stop()


@pytest.fixture
def phone(app, service):
    return paired(app.call, service)


class Bot:
    """The dispatcher with no account."""

    def __init__(self, core):
        self.core = core

    def __call__(self, text, sender=None, **how):
        return "\n".join(self.core.call("whatsapp_try", text=text, from_=sender, **how).replies)


@pytest.fixture
def bot(core):
    core.options["is_app"] = False
    return Bot(core)
