"""Turns a passed run into a pytest file for Playwright or Appium, which needs nothing of this package."""
