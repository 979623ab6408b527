"""The shapes that a model's replies must have. They are data: nothing in them is executed."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

Short = Annotated[str, Field(max_length=120)]


class Value(BaseModel):
    value: Short


class Ranking(BaseModel):
    best: list[int] = Field(max_length=3)


class Mutation(BaseModel):
    rule: Literal["replace", "append", "prepend", "repeat", "truncate"]
    text: str = Field(max_length=30)


class Mutations(BaseModel):
    constraint: Short
    mutations: list[Mutation] = Field(max_length=4)


class Review(BaseModel):
    expected: Short
    happened: Short
    as_expected: bool


class Hint(BaseModel):
    hint: str = Field(max_length=50)
    value: str = Field(max_length=50)


class Steps(BaseModel):
    steps: list[Short] = Field(min_length=1, max_length=6)
