"""Serves `gherkin2ltl studio`, a local web page for writing scenarios beside the live app."""
