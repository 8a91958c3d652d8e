"""Starting any kind of automation: by its name, when a file arrives, and by a webhook."""
