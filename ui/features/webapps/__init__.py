"""The Web apps tab."""
