"""Evaluates a step's assertion on a screen."""
