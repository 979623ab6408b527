"""Replays a passing scenario under injected faults, to see which of them its sentences would notice."""
