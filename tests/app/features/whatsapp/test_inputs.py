"""Messages that are mangled, or hold a secret."""

from tests.app.pipeline.test_secrets import holders


def test_a_secret_in_a_message_is_in_no_file_or_event(core):
    core.call("whatsapp_try", text="Remind me that the alarm password is marzipan7731")
    core.stop()

    assert "[redacted]" in str(core.events)
    assert "marzipan" not in str(core.events).lower()
    assert holders(core, "marzipan") == []
