"""Serves the steps that reach past the screen: requests to the app's server, mail and one-time codes."""
