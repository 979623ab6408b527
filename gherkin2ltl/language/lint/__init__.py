"""Finds problems in scenarios, and suggests mends."""
