"""Runs a routine, or whatever else a feature offers, once for each row of a table."""
