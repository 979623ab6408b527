"""Holds the suites that `benchmarks.replay` times: each feature, and beside it the same steps in plain Playwright."""
