"""Finds the widgets that a step names."""
