"""Classifies words: parts of speech, numbers and the names of keys."""
