"""Web apps from the package registries, and the chores that are taught in them."""
