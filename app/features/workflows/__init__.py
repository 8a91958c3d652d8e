"""Ordered skills, capabilities and routines: keeping them, and running them step by step."""
