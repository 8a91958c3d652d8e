"""Reviewing a diff on a task's card."""
