"""One self-contained HTML page."""

import base64
from collections import Counter
from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gherkin2ltl.language.account import parts_by_step
from gherkin2ltl_runner.execution.results import Result, Status
from gherkin2ltl_runner.gui.secrets import Secrets
from gherkin2ltl_runner.reports.drawing import draw_map
from gherkin2ltl_runner.reports.printer import safe
from gherkin2ltl_runner.reports.text import cost
from gherkin2ltl_runner.search.model.app_model import AppModel

MAX_DETAILED = 100  # scenarios that get a filmstrip and a map; failures come first


def _data_url(picture: bytes) -> Markup:
    kind = "png" if picture[1:4] == b"PNG" else "jpeg"
    return Markup(f"data:image/{kind};base64,{base64.b64encode(picture).decode()}")


def _render(template: str, secrets: Secrets, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__package__ or ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Markup is the templates' own; every other string is masked before it is escaped.
        finalize=lambda value: safe(value, secrets) if type(value) is str else value,
    )
    environment.filters |= {"data_url": _data_url, "cut": lambda text, size: _cut(safe(text, secrets), size)}
    return environment.get_template(template).render(cost=cost, parts_by_step=parts_by_step, **values)


def _cut(text: str, size: int) -> str:
    return text if len(text) <= size else text[: max(size - 1, 0)] + "…"


def to_html(results: Sequence[Result], maps: Sequence[AppModel], app: str, secrets: Secrets, **exploration: Any) -> str:
    return _render(
        "report.html",
        secrets,
        app=app,
        results=sorted(results, key=lambda result: result.status == Status.PASSED),
        counts=Counter(result.status.value for result in results),
        detailed=MAX_DETAILED,
        map_of=lambda way: draw_map(maps, way),
        exploration=exploration,
    )


def map_picture(maps: Sequence[AppModel], secrets: Secrets) -> str:
    return _render("map.svg", secrets, drawing=draw_map(maps))
