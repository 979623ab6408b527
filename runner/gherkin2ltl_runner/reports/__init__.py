"""Renders results for people and for CI. Whatever the app showed stays text, and secrets are masked."""
