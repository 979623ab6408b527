"""Finite-trace LTL with step and time bounds. Knows nothing of GUIs."""
