"""Runs the scenarios that are tagged `@always`."""
