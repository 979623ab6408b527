"""Reads lists that show only a part of their rows."""
