"""Web apps in the user's own browser, and the routines that are taught and replayed in them."""
