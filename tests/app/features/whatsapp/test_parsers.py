"""This feature's parsers, on good input that has been mangled."""

from autoclawd.app.features.whatsapp.matching import command_in, has_word
from tests.app.inputs.test_parsers import WORDS, faults_of


def test_a_chat_command_is_found_in_any_text_or_is_not():
    assert faults_of(lambda text: (command_in(text, "!"), has_word(text, "dot")), WORDS) == {}
