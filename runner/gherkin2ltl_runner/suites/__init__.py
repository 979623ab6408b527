"""A regression suite for an app with no spec: explore it, then reduce what that gives."""
