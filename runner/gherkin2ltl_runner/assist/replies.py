"""Defines the shapes that a model's replies must have. They are data: nothing in them is executed."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Short = Annotated[str, Field(max_length=120)]


class _Shape(BaseModel):
    # OpenAI enforces a schema only if it is closed. Extra fields in a reply are still ignored.
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})


class Value(_Shape):
    value: Short


class Ranking(_Shape):
    best: list[int] = Field(max_length=3)


class Mutation(_Shape):
    rule: Literal["replace", "append", "prepend", "repeat", "truncate"]
    text: str = Field(max_length=30)


class Mutations(_Shape):
    constraint: Short
    mutations: list[Mutation] = Field(max_length=4)


class Review(_Shape):
    expected: Short
    happened: Short
    as_expected: bool


class Hint(_Shape):
    hint: str = Field(max_length=50)
    value: str = Field(max_length=50)


class Steps(_Shape):
    steps: list[Short] = Field(min_length=1, max_length=6)
