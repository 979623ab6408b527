"""The optional language model. It advises the search, and never decides a verdict."""
