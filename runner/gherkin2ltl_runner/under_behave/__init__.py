"""Runs scenarios among behave's steps and hooks: under the behave command, or hosted by another front end."""
