"""Matches words, names and dates with what a screen shows."""
