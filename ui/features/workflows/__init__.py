"""Workflows and schedules, in the Agents tab."""
