"""What a request to forget reaches in the database."""
