"""Signs that what Whisper wrote was not said: words for a noise, a loop, or its own prompt."""

import re

import numpy as np

# Noise that passes voice detection gives words that fail one of these.
LOWEST_LOG_PROBABILITY = -1.0
HIGHEST_NO_SPEECH = 0.6
# The doubtful timestamps round a word or two pull their mean down: a bare "Hey Dot" scores from -0.95 to -1.25.
# So the more clearly a sound is speech, the lower its words may score.
LOWEST_IN_CLEAR_SPEECH, CLEAR_NO_SPEECH = -1.6, 0.18

LOOP = re.compile(r"(\b[^\W\d].{1,80}?)(?:\W+\1\b){3,}", re.IGNORECASE)


def is_noise(log_probability: float, no_speech: float) -> bool:
    lowest = float(np.interp(no_speech, (0, CLEAR_NO_SPEECH), (LOWEST_IN_CLEAR_SPEECH, LOWEST_LOG_PROBABILITY)))
    return log_probability < lowest or no_speech > HIGHEST_NO_SPEECH


def echoes(text: str, prompt: str) -> bool:
    """Given a prompt and no clear speech, Whisper writes the prompt again."""
    words, prompted = (" ".join(re.findall(r"\w+", each.casefold())) for each in (text, prompt))
    return not words or f" {words} " in f" {prompted} "
