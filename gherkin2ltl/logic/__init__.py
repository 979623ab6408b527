"""Defines and evaluates finite-trace LTL with step and time bounds. It knows nothing of GUIs."""
