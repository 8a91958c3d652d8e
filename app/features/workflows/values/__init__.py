"""The feature's frozen values."""
