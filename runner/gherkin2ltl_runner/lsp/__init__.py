"""Serves any editor with problems, fixes, completion, meanings and definitions."""
