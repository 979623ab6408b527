"""Turns a step's parse tree into actions and assertions, or refuses it."""
