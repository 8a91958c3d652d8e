import base64
import io
import zipfile

import pytest
from PIL import Image
from psutil import process_iter

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.assistant.chat_sandbox import ChatSandbox
from autoclawd.app.features.assistant.documents import text_of
from autoclawd.app.features.assistant.folders import CHATS, WORKSPACES
from autoclawd.app.system.platform import this_platform
from tests.fixtures.environment import eventually
from tests.windows.skipping import windows_lacks


@pytest.fixture
def sandbox(tmp_path):
    return ChatSandbox(tmp_path / "chat", tmp_path / "workspace", this_platform())


def run(sandbox, command):
    return sandbox.shell(command, lambda: False)


@windows_lacks("a sandbox")
def test_the_shell_has_its_folder_and_no_keys_other_files_or_network(sandbox, tmp_path, site, monkeypatch):
    monkeypatch.setenv("MADE_UP_API_KEY", "made-up")
    (outside := tmp_path / "diary.txt").write_text("private")
    assert run(sandbox, "echo kept > note; cat note") == {"status": 0, "output": "kept\n"}
    assert "made-up" not in run(sandbox, "env")["output"]
    assert run(sandbox, f"cat {outside}")["status"] == 1
    assert run(sandbox, f"echo > /dev/tcp/127.0.0.1/{site.server_port}")["status"] == 1
    assert run(sandbox, "yes | head -c 100000")["output"].endswith("(cut short)")


@windows_lacks("a sandbox")
def test_a_stopped_command_leaves_nothing_running(sandbox):
    assert (
        "stopped"
        in sandbox.shell("sleep $((600 + 11)) & touch begun; wait", (sandbox.workspace / "begun").exists)["status"]
    )
    eventually(
        lambda: not any("sleep 611" in " ".join(each.info["cmdline"] or ()) for each in process_iter(["cmdline"]))
    )


def test_the_shell_is_refused_where_no_sandbox_works(sandbox, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match=r"no sandbox works here.*(bubblewrap|WSL)"):
        run(sandbox, "touch made")
    assert not sandbox.workspace.exists()


@windows_lacks("a sandbox")
def test_only_plain_files_in_the_workspace_are_handed_over(sandbox, tmp_path):
    (tmp_path / "diary.txt").write_text("private")
    run(sandbox, f"mkdir out; echo a > out/a; echo b > b.txt; ln -s {tmp_path}/diary.txt out/link; ln -s {tmp_path} up")
    run(sandbox, "mkfifo pipe")
    assert [sandbox.hand_over([path]) for path in ("b.txt", "/workspace/b.txt")] == ["b.txt", "b 2.txt"]
    assert sorted(zipfile.ZipFile(sandbox.handed / sandbox.hand_over(["out", "b.txt"])).namelist()) == [
        "b.txt",
        "out/a",
    ]
    for paths in (["out/link"], ["up/diary.txt"], ["../diary.txt"], [f"{tmp_path}/diary.txt"], ["pipe"], []):
        with pytest.raises(UserError, match="shell's folder"):
            sandbox.hand_over(paths)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    assert text_of("Café “au lait”\r\n2\r\n".encode(encoding), "menu.txt") == "Café “au lait”\n2\n"


@windows_lacks("a sandbox")
def test_attachments_reach_the_model_and_the_shell_and_a_result_can_be_saved(dot, tmp_path):
    dot.model.capabilities.append("vision")
    (table := tmp_path / "ferns.csv").write_text("holly\nbracken\n")
    Image.new("RGBA", (3200, 200), "green").save(photo := tmp_path / "photo.png")
    script = ("shell", {"command": "sort ferns.csv > sorted.csv"}), ("hand_over", {"paths": ["sorted.csv"]}), "Here."
    exchange = dot.say("Sort it", *script, files=[table, photo])
    said = dot.model.requests[0]["messages"][-1]
    assert "holly\\nbracken" in said["content"] and dot.shown().thread.has_outside_text
    assert Image.open(io.BytesIO(base64.b64decode(said["images"][0]))).size == (1568, 98)
    saved = dot.core.call("chat_save", id=dot.thread, name=exchange.steps[-1].file, folder=tmp_path)
    assert saved.read_text() == "bracken\nholly\n"

    photo.write_bytes(photo.read_bytes()[:40])
    with pytest.raises(UserError, match=r"photo\.png cannot be read"):
        dot.say("And this", files=[table, photo])
    dot.core.call("forget", matching="bracken", yes=True)
    assert not [
        *CHATS.within(dot.core.home).iterdir(),
        *WORKSPACES.within(dot.core.home).iterdir(),
        *dot.core.call("chat_list"),
    ]
