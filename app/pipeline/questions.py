"""Tells questions from other talk."""

from autoclawd.app.pipeline.meaning import intent_of


def is_question(text: str) -> bool:
    """By its mark in any language, or by its meaning in English. "What?" and "Right?" are not worth an answer."""
    is_long_enough = len(text.split()) >= 3 or (len(text) >= 5 and text.endswith("？"))
    return is_long_enough and (text.rstrip().endswith(("?", "？", "؟")) or intent_of(text).is_question)
