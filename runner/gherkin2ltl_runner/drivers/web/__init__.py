"""Drives a browser, through Playwright."""
