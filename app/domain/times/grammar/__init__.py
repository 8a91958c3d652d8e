"""The parts of which a time phrase is made. Each rule is a pattern over words as `words` spells them."""
