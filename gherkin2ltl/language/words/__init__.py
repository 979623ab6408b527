"""The word lists behind word_classes.py."""
