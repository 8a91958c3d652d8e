"""A transcript in Markdown, as Google Docs and note-taking programs export it, without the marks."""

import re

_BLOCK_MARK = re.compile(r"(?m)^ {0,3}(?:#{1,6} +|[-*] +(?:\[[ x]\] +)?|> ?|(?:---+|\[\w+\]: <?data:.*)$)")
_HEADING_ID = re.compile(r"(?m) \{#[^{}\n]{0,200}\} *$")
_LINK = re.compile(r"!\[[^\[\]\n]*\](?:\([^()\n]*\)|\[\w+\])|\[([^\[\]\n]*)\]\([^()\s]*\)")
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3})(?=[^\s*])([^*\n]+)(?<!\\)\1")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def text_of(markdown: str) -> str:
    """Line for line. A Markdown parser would join lines, and close up the spaces that mark a speaker's heading."""
    text = _LINK.sub(r"\1", _HEADING_ID.sub("", _BLOCK_MARK.sub("", markdown)))
    return _ESCAPE.sub(r"\1", _EMPHASIS.sub(r"\2", text))
