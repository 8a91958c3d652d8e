"""The feature's actions."""
