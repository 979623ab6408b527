"""Turns the text of one step into a parse tree."""
