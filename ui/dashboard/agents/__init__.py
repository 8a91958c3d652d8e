"""The Agents tab: capabilities, the library of skills, schedules, and the sections that features add."""
