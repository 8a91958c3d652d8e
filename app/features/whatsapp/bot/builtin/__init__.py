"""The built-in commands. They are declared and loaded just as the user's own are."""
