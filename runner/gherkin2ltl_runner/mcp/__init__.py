"""Serves a coding agent that writes and runs scenarios, over the Model Context Protocol."""
