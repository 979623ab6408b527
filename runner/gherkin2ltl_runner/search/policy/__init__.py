"""Strategies that choose the next action."""
