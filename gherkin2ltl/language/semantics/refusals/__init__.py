"""Refuses wordings that parse but could mean more than one thing. The refusals are data, in the .rules files."""
