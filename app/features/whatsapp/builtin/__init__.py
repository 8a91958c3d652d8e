"""The built-in commands. They are declared as the user's own are, and may also ask for services."""
