"""Dot: the assistant that has the registry for tools, and the cards on which the owner confirms."""
