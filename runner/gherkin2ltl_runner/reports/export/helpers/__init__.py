"""Helpers for the tests that `gherkin2ltl export` wrote. The folder is copied beside them, and is then yours."""
