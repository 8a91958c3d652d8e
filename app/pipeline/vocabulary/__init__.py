"""The user's own words: which are likely now, which sound like what was heard, and how they are spelled."""
