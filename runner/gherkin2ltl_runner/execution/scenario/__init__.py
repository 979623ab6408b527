"""Runs one scenario from launch to result."""
