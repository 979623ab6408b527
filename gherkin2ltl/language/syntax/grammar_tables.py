"""Has Lark expand a grammar into plain tables, and keeps them beside Python's own bytecode, since that takes 0.4 seconds."""

import contextlib
import hashlib
import json
from importlib.util import cache_from_source
from pathlib import Path
from typing import NamedTuple

import lark

FOLDER = Path(cache_from_source(__file__)).parent


class Terminal(NamedTuple):
    name: str
    pattern: str
    priority: int


class Rule(NamedTuple):
    origin: str
    expansion: list[str]
    name: str  # of its trees
    priority: int
    order: int  # among the alternatives of its origin


def tables_of(source: str, starts: list[str]) -> tuple[list[Terminal], list[Rule]]:
    digest = hashlib.sha256(repr((source, starts, lark.__version__, Terminal._fields, Rule._fields)).encode())
    path = FOLDER / f"grammar-{digest.hexdigest()[:16]}.json"
    with contextlib.suppress(OSError, ValueError):  # it is not there, or is half written
        terminals, rules = json.loads(path.read_bytes())
        return [Terminal(*each) for each in terminals], [Rule(*each) for each in rules]
    tables = _expand(source, starts)
    with contextlib.suppress(OSError):  # the installation may be read-only
        path.write_text(json.dumps(tables), "ascii")
    return tables


def _expand(source: str, starts: list[str]) -> tuple[list[Terminal], list[Rule]]:
    grammar = lark.Lark(source, start=starts, parser=None, lexer="basic", keep_all_tokens=True)
    terminals = [Terminal(each.name, each.pattern.to_regexp(), each.priority) for each in grammar.terminals]
    rules = [
        Rule(
            str(each.origin.name),
            [str(symbol.name) for symbol in each.expansion],
            str(each.alias or each.origin.name),
            each.options.priority or 0,
            each.order,
        )
        for each in grammar.rules
    ]
    return terminals, rules
