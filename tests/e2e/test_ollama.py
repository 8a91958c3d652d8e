"""An Ollama that the app started ends with it."""

import signal
import socket
from urllib.parse import urlsplit

import pytest

from tests.fixtures.environment import eventually
from tests.fixtures.ollama_releases import releases


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_ollama_outlives_neither_a_quit_nor_a_crash(product, ending):
    def answers():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", urlsplit(variables["AUTOCLAWD_ANALYSIS__URL"]).port)) == 0

    with releases(product.folder / "release") as variables:
        product.environment |= variables
        with product.running() as app:
            product.act("ollama_install")
            product.act("ollama_start")
            assert answers()
            app.send_signal(ending)
            app.wait(30)
        eventually(lambda: not answers())
