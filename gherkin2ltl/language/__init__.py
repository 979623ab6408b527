"""Gherkin in, formulas out."""
