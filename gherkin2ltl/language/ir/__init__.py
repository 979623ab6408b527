"""Defines the intermediate representation: what a step can say, and its atoms."""
