"""Keeps a password that is typed while recording out of the feature file."""

import os
from itertools import count


def reference_to(password: str) -> str:
    """Return a ${NAME} that stands for a password in this process, setting a new variable if none has it."""
    names = (f"PASSWORD_{number}" if number > 1 else "PASSWORD" for number in count(1))
    name = next(name for name in names if os.environ.setdefault(name, password) == password)
    return f"${{{name}}}"
