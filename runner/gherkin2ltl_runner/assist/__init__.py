"""Asks the optional language model, which advises the search and never decides a verdict."""
