"""Drives one app, and records the trace."""
