"""Makes cheap, hashable dataclasses for what a compilation makes by the million."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Class = TypeVar("Class")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(cls: type[Class]) -> type[Class]:
    """Make a dataclass whose fields only the type checker guards. With `frozen=True`, one takes five times as long."""
    return dataclass(slots=True, unsafe_hash=True)(cls)
