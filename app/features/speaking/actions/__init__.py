"""This feature's actions."""
