"""Compiles Gherkin to formulas."""
