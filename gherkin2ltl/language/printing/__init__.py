"""Prints compiled steps as Gherkin, English or JSON."""
