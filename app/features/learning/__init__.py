"""Learning a chore by watching it once."""
