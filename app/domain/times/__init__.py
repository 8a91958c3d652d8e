"""One reading of spoken and typed English times, for due times, schedules, searches and commands.

`words` spells a text in one way, `grammar` reads its parts, and `phrases` joins those into phrases. `dues` places a
phrase in the future, and `periods` in the past.
"""
