"""Turns judgements into a scenario's status."""
