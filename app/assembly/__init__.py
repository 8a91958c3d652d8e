"""Joins the core and the features: the builders of services, the loops, the actions and the list of features."""
