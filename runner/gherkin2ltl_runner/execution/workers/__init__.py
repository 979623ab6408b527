"""Runs scenarios on one or more browsers or devices."""
