"""Reads and writes the feature's tables."""
