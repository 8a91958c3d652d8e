"""English verb forms. Training inflects jobs with them, and the app gets the way back, for titles."""

import re
from typing import NamedTuple

_IRREGULAR = {
    verb: (past, participle)
    for verb, past, participle in map(
        str.split,
        """write wrote written, rewrite rewrote rewritten, split split split, set set set, reset reset reset,
        build built built, rebuild rebuilt rebuilt, make made made, speed sped sped, catch caught caught, run ran run,
        rerun reran rerun, proofread proofread proofread, find found found, put put put, hide hid hidden,
        show showed shown, send sent sent, ring rang rung, get got gotten, tell told told, buy bought bought,
        pay paid paid, feed fed fed, take took taken, bring brought brought, keep kept kept, let let let, do did done,
        go went gone, have had had, give gave given, throw threw thrown, read read read, cut cut cut, dig dug dug,
        break broke broken, come came come, draw drew drawn, think thought thought, meet met met, spin spun spun,
        tear tore torn, leave left left, say said said, override overrode overridden, undo undid undone,
        redo redid redone, choose chose chosen, hold held held, deal dealt dealt, teach taught taught""".split(","),
    )
}
_STRESSED_LAST = ("debug", "submit", "transfer", "reset", "rerun", "commit", "format", "prefer", "omit", "emit")


class Forms(NamedTuple):
    do: str
    does: str
    did: str
    done: str
    doing: str


def forms(verb: str) -> Forms:
    doubles = verb in _STRESSED_LAST or re.fullmatch(r"[^aeiou]+[aeiou][^aeiouwxy]", verb)
    stem = verb + verb[-1] if doubles else verb.removesuffix("e")
    regular = re.sub(r"(?<=[^aeiou])y$", "i", stem) + "ed"
    ending = "es" if verb.endswith(("s", "x", "ch", "sh", "o")) else "s"
    present = re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ending
    return Forms(verb, present, *_IRREGULAR.get(verb, (regular, regular)), stem + "ing")


def plain_forms(verbs: list[str]) -> dict[str, str]:
    """From each inflected form to its verb. The earlier of two verbs keeps a form that they share."""
    return {form: verb for verb in reversed(verbs) for form in forms(verb)[1:] if form != verb}
