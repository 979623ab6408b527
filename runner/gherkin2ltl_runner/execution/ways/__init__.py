"""Crosses a scenario's gaps, by a stored witness or by a search."""
