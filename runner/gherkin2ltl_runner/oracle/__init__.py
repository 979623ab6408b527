"""Judges a trace against its formula, and says in sentences why it did not hold."""
