"""The Settings page: a form made from the declarations, with topics and a search."""
