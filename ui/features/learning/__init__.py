"""Canvas: a recording as a graph, and what is built from it."""
