"""What AutoClawd says back to words that were typed, said with push-to-talk, or said after the wake phrase."""
