"""What is known of each project: its words, its files and its recent work."""
