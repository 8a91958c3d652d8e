"""Named places, in Settings."""
