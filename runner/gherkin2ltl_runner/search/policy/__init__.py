"""Chooses the next action, by one of several strategies."""
