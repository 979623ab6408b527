"""Turns an action into gestures, performs them, and checks their effect."""
