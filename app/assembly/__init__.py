"""Joins the parts into what actions are given, and the loops that only the app runs."""

from collections.abc import Callable
from functools import partial

from autoclawd.app.actions.context import Context
from autoclawd.app.assembly.ground import Ground
from autoclawd.app.assembly.parts import Parts
from autoclawd.app.domain.rights import Origin
from autoclawd.app.loops import Loop


def assemble(ground: Ground) -> tuple[Context, Callable[[], dict[str, Loop]]]:
    parts = Parts(ground)
    ground.registry.ask_owner = lambda origin, name, arguments: parts.assistant().cards.ask(
        name, arguments, is_spoken=origin is Origin.ADDRESSED
    )
    context = Context(
        origin=Origin.GUEST,
        is_app=ground.is_app,
        home=ground.home,
        publish=ground.bus.publish,
        problems={},
        settings=ground.settings,
        keys=ground.keys,
        platform=ground.platform,
        ledger=ground.ledger,
        chat=ground.chat,
        answerer=parts.answerer(),
        observations=ground.observations,
        projects=ground.projects,
        tasks=ground.tasks,
        workshop=ground.workshop,
        judgement=parts.judgement,
        index=parts.index,
        project_indexer=parts.project_indexer,
        memory=parts.memory,
        archive=parts.archive,
        webapps=parts.webapps,
        capabilities=parts.capabilities,
        assistant=parts.assistant,
        learning=parts.learning,
        workflows=parts.workflows,
        schedules=parts.schedules,
        importer=ground.importer,
        hearing=ground.switch,
        presence=ground.presence,
        sound=ground.sound,
        audio=ground.audio,
        gaps=ground.gaps,
        screen=parts.screen,
        surroundings=parts.surroundings,
        whatsapp=parts.whatsapp,
        setup=parts.setup,
    )

    def loops() -> dict[str, Loop]:
        from autoclawd.app.features.whatsapp import lazy_start
        from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
        from autoclawd.app.hearing.listener import Listener
        from autoclawd.app.hearing.transcription_loop import TranscriptionLoop
        from autoclawd.app.pipeline.questions import is_question

        backlog, transcriber, switch = ground.backlog, ground.transcriber, ground.switch
        scribe = TranscriptionLoop(
            backlog,
            ground.forgotten_speech,
            transcriber,
            switch,
            ground.presence,
            ground.observations,
            ground.gaps,
            ground.audio,
            ground.settings,
            ground.bus,
            is_question,
        )
        listener = Listener(
            ground.sound, switch, backlog, scribe, transcriber, ground.settings, ground.bus, ground.snippets.hear
        )
        return {
            "presence": context.presence.loop,
            "microphone": listener.microphone,
            "system audio": listener.system_audio,
            "transcription": scribe.loop,
            "kept audio": context.audio.loop,
            "pipeline": parts.judgement().pipeline.loop,
            "language model": parts.judgement().second_look.loop,
            "answers": context.answerer.loop,
            "indexing": context.index().loop,
            "project index": context.project_indexer().loop,
            "reminders": parts.judgement().timekeeper.loop,
            "workflows": parts.workflows().conductor.loop,
            "schedules": parts.schedules().loop,
            "world model": context.memory().librarian.loop,
            "offers": parts.capabilities().offers.loop,
            "retention": context.archive().retention.loop,
            **context.screen().loops(),
            "WhatsApp": partial(lazy_start.loop, AccountStore(ground.database), parts.whatsapp, ground.bus),
            **context.surroundings().loops(),
            **parts.learning().loops(),
            **parts.setup().loops(),
        }

    return context, loops
