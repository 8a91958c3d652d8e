"""Teaching a routine what to read, and getting what its replays have read."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, ToolGroup
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.features.webapps.actions.routines import REPLAYS
from autoclawd.app.features.webapps.actions.webapps import WEBAPPS, WebAppId
from autoclawd.app.features.webapps.values.outputs import OutputKind, OutputPart, ReplayOutput
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.service import WebAppService

OutputName = Annotated[str | None, Field(description="The output's name, if the replay has several.")]


@action(WEBAPPS, needs=Right.CONFIGURE, internal=True)
def webapps_point(
    process: Process, webapps: WebAppService, *, id: WebAppId, x: float, y: float, kind: OutputKind
) -> ReplayOutput:
    """While teaching, make the value or the table at x and y an output. Gives what it holds now."""
    process.require_app()
    live = webapps.live(id)
    driver = webapps.driver()
    return driver.run(driver.teaching.point(live, (x, y), kind))


@action(
    REPLAYS,
    needs=Right.READ,
    tool="get_replay_output",
    chat=ChatOffer(ToolGroup.WEB_APPS, "Reading a replay's output"),
)
def replays_output(
    webapps: WebAppService,
    origin: Origin,
    *,
    id: str,
    name: OutputName = None,
    offset: Annotated[int, Field(ge=0, description="The character to begin at.")] = 0,
    limit: Annotated[int, Field(ge=1, le=10_000_000, description="The most characters to give.")] = 20_000,
) -> OutputPart:
    """Give a replay's output as text: a value, a table as CSV, or a download that is text or a workbook."""
    from autoclawd.app.features.webapps.output_files import output_named
    from autoclawd.app.features.webapps.output_text import text_of

    replay = webapps.library.replays.get(id)
    if origin is not Origin.OWNER:
        webapps.require_shown(replay)
    text = text_of(webapps.files.path_of(replay, output_named(replay, name)[0]))
    return OutputPart(
        text=text[offset : offset + limit], next_offset=offset + limit if offset + limit < len(text) else None
    )


@action(REPLAYS, needs=Right.CONFIGURE)
def replays_save(
    webapps: WebAppService,
    *,
    id: str,
    to: Annotated[Path, Field(description="A file, or a folder in which it gets a name of its own.")],
    name: OutputName = None,
) -> Path:
    """Save a replay's output: a value as text, a table as CSV, or a download as it came."""
    import shutil

    from autoclawd.app.storage.home import unused

    file = replays_file.function(webapps, id=id, name=name)
    to = unused(to, file.stem, file.suffix) if to.is_dir() else to
    try:
        return Path(shutil.copyfile(file, to))
    except OSError as error:
        raise UserError(f"{to} could not be written: {error.strerror}. Choose another place.") from None


@action(REPLAYS, needs=Right.CONFIGURE, internal=True)
def replays_file(webapps: WebAppService, *, id: str, name: OutputName = None) -> Path:
    """Give the path of a file that holds a replay's output."""
    from autoclawd.app.features.webapps.output_files import output_named

    replay = webapps.library.replays.get(id)
    return webapps.files.path_of(replay, output_named(replay, name)[0])
