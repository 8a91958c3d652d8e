"""Runs the desktop app on a virtual display, and serves that to a browser. If any part ends, all do."""

import asyncio
import os
import secrets
import shlex
import signal
import socket
import struct
import sys
import tempfile
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any

from aiohttp import web
from gate import Gate

from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.server.client import ServerClient, answers
from autoclawd.app.storage.home import Home, write_atomically

SHORTEST_PASSWORD = 12
ENDING_SECONDS = 25
NOVNC = Path("/usr/share/novnc")
_LOCAL_FAMILY = 256
_DISPLAY = "-displayfd 1 -geometry 1600x900 -depth 24 -desktop AutoClawd -nolisten tcp -rfbport -1 -SecurityTypes None"


def password(home: Home) -> str:
    """It is taken out of the environment, so that nothing in the box inherits it."""
    if not (chosen := os.environ.pop("BOX_PASSWORD", "")):
        if not (file := home.path / "box-password").exists():
            write_atomically(file, secrets.token_urlsafe(15).encode())
        print(f"BOX_PASSWORD is not set, so the password is in {file}", file=sys.stderr)
        chosen = file.read_text("utf-8-sig", "replace").strip()
    if len(chosen) < SHORTEST_PASSWORD:
        raise UserError(f"The password is too short. Set BOX_PASSWORD to {SHORTEST_PASSWORD} characters or more.")
    return chosen


def listening() -> socket.socket:
    host, port = os.environ.get("BOX_HOST", "127.0.0.1"), os.environ.get("BOX_PORT", "6080")
    try:
        return socket.create_server((host, int(port)))
    except (OSError, ValueError, OverflowError):
        raise UserError(f"The box cannot listen on {host}:{port}. Change BOX_HOST or BOX_PORT.") from None


def authority() -> bytes:
    """An Xauthority record for any display on this host: its family, then address, number, scheme and secret."""
    fields = (socket.gethostname().encode(), b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
    return struct.pack(">H", _LOCAL_FAMILY) + b"".join(struct.pack(">H", len(each)) + each for each in fields)


async def end(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.terminate()
        try:
            await asyncio.wait_for(process.wait(), ENDING_SECONDS)
        except TimeoutError:
            process.kill()


async def run(stack: AsyncExitStack) -> None:
    home, parts = Home.open(), dict[str, Process]()
    secret, port = password(home), stack.enter_context(listening())
    # In the user's folder, which is hidden from runs. Whoever reaches the display is the owner.
    private = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".box-", dir=Path.home())))
    stopped = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)

    async def start(name: str, *command: str | Path, **options: Any) -> Process:
        parts[name] = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, start_new_session=True, **options)
        stack.push_async_callback(end, parts[name])
        return parts[name]

    async def is_well() -> bool:
        instance = home.instance()
        return bool(instance and instance.pid == app.pid and await asyncio.to_thread(answers, instance))

    async def open_the_dashboard() -> None:
        while not ((instance := home.instance()) and await is_well()):
            await asyncio.sleep(0.2)
        await asyncio.to_thread(ServerClient(instance, home.token()).call, "dashboard", {})
        print(f"The box is on port {port.getsockname()[1]}", flush=True)

    write_atomically(cookie := private / "Xauthority", authority())
    doors = ("-auth", cookie, "-rfbunixpath", private / "vnc", "-AlwaysShared", "-AcceptSetDesktopSize=0")
    display = await start("display", "Xtigervnc", *_DISPLAY.split(), *doors, stdout=PIPE)
    if not (display.stdout and (screen := (await display.stdout.readline()).decode().strip())):
        raise UserError("The display did not start. Its own lines above say why.")
    os.environ.update(
        DISPLAY=f":{screen}", XAUTHORITY=str(cookie), XDG_RUNTIME_DIR=str(private), XDG_SESSION_TYPE="x11"
    )
    # A window that is shown while the window manager starts can be missed by it.
    ready = private / "ready"
    rules = ("--config-file", Path(__file__).with_name("openbox.xml"), "--startup", shlex.join(["touch", str(ready)]))
    windows = await start("window manager", "openbox", *rules)
    while not (ready.exists() or stopped.is_set() or windows.returncode is not None):
        await asyncio.sleep(0.05)
    app = await start("app", sys.executable, "-P", "-m", "autoclawd.ui.main")

    runner = web.AppRunner(Gate(secret, private / "vnc", NOVNC, is_well).application, shutdown_timeout=0.5)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    await web.SockSite(runner, port).start()
    stack.callback(asyncio.create_task(open_the_dashboard()).cancel)
    endings = [asyncio.create_task(each.wait()) for each in (stopped, *parts.values())]
    await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
    if not stopped.is_set() and app.returncode != 0:
        ended = next(name for name, part in parts.items() if part.returncode is not None)
        raise UserError(f"The {ended} has ended, so the box stops. Its own lines above say why.")


async def main() -> None:
    async with AsyncExitStack() as stack:
        await run(stack)


if __name__ == "__main__":
    try:
        asyncio.run(main())
    except (UserError, OSError) as error:
        sys.exit(explain(error))
