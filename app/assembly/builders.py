"""The builders of those services whose constructors take more than other services."""

from autoclawd.app.assembly import actions, memory, pipeline, senses, tasks

BUILDERS = [
    builder
    for area in (actions, memory, pipeline, senses, tasks)
    for name, builder in vars(area).items()
    if name.startswith("build_")
]
