"""Answers and reminders, spoken in the system's own voice."""
