"""Chooses values for fields: plausible by their context, and within the constraints that the app states."""
