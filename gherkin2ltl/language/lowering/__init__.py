"""Turns a scenario's steps into its formula, and into the segments that the runner takes."""
