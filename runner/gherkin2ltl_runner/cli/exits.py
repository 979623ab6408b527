"""Defines the exit codes."""

from enum import IntEnum


class Exit(IntEnum):
    PASSED = 0
    NOT_PASSED = 1
    BAD_SPEC = 2
    ENVIRONMENT = 3
    INTERRUPTED = 130
