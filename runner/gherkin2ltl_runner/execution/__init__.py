"""Runs scenarios: from a compiled one to its result, with witnesses and workers."""
