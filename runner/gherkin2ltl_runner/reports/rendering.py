"""Renders the templates that the report and the studio share. Whatever they print is masked, and then escaped."""

import json
import textwrap
from functools import lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gherkin2ltl_runner.reports import text
from gherkin2ltl_runner.reports.printer import safe
from gherkin2ltl_runner.secrets.redaction import Secrets

_WORDING = (text.cost, text.counted, text.tested_on, text.changes_to_show, text.heading_of, text.difference)


def render(template: str, secrets: Secrets, **values: Any) -> Markup:
    return Markup(_environment(secrets).get_template(template).render(**values))


def render_part(template: str, macro: str, secrets: Secrets, *arguments: Any) -> Markup:
    return Markup(getattr(_environment(secrets).get_template(template).module, macro)(*arguments))


@lru_cache(maxsize=4)
def _environment(secrets: Secrets) -> Environment:
    def wrap(words: str, width: float, lines: float) -> list[str]:
        """Mask, and then wrap: a secret that is cut in two would no longer be recognised."""
        return textwrap.wrap(safe(words, secrets), max(int(width), 4), max_lines=max(int(lines), 1), placeholder="…")

    environment = Environment(
        loader=PackageLoader(__package__ or ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: safe(value, secrets) if type(value) is str else value,  # Markup is our own
    )
    environment.filters["wrap"] = wrap
    environment.globals["toml_string"] = lambda words: json.dumps(safe(words, secrets), ensure_ascii=False)
    environment.globals |= {each.__name__: each for each in _WORDING} | {"RAW_DATA": text.RAW_DATA}
    return environment
