"""Reading the screen. `desktop_reader` and what it uses run in a process of their own; the rest runs in the app."""
