"""Finds secrets, and keeps them out of all that is written."""
