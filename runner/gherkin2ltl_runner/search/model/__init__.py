"""Holds what is learnt of an app: its abstract states, the transitions between them, and their store."""
