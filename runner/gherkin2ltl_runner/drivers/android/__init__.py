"""Drives Android apps, on a device that is either real (Appium) or simulated."""
