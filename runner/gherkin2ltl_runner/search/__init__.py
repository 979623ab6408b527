"""Finds a way through an app: the map, strategies, shrinking, and values for fields."""
