"""What people use: the windows and the command line."""
