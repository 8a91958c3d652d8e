"""What a skill needs in order to run: reading that from its files, and installing its packages."""
