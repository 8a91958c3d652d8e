"""Spoken replies, in Settings."""
