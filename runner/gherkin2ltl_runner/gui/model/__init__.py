"""Holds what a driver reads, as plain data."""
