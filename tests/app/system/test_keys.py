import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.keys import KeyProvider, Keys

ANTHROPIC = KeyProvider.ANTHROPIC


def test_the_environment_wins_over_the_keyring(system_keyring):
    environment = {"ANTHROPIC_API_KEY": " "}
    keys = Keys(environment, lambda event: None)
    keys.set(ANTHROPIC, " stored\n")
    assert (keys.get(ANTHROPIC), keys.status(ANTHROPIC).source) == ("stored", "keyring")
    environment["ANTHROPIC_API_KEY"] = "given"
    assert (keys.get(ANTHROPIC), keys.status(ANTHROPIC).source) == ("given", "environment")
    keys.remove(ANTHROPIC)
    assert system_keyring == {}


@pytest.mark.parametrize("key", ["", "two words", "“quoted”"])
def test_what_is_not_a_key_is_refused(system_keyring, key):
    with pytest.raises(UserError, match="not a key"):
        Keys({}, print).set(ANTHROPIC, key)


def test_with_no_keyring_the_cure_is_the_variable():
    with pytest.raises(UserError, match="set ANTHROPIC_API_KEY"):
        Keys({}, print).set(ANTHROPIC, "made-up")
