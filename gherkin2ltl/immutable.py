"""A frozen dataclass for what a compilation makes by the million."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Class = TypeVar("Class")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(cls: type[Class]) -> type[Class]:
    """Only the type checker guards its fields. With `frozen=True`, making one takes five times as long."""
    return dataclass(slots=True, unsafe_hash=True)(cls)
