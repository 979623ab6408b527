"""Joins the modules in script/ into the one classic script that a browser takes before a page's own."""

import re
from functools import cache
from importlib.resources import files

_IMPORT = re.compile(r'^import (\{.*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|const|class) (\w+))", re.MULTILINE)


@cache
def page_script() -> str:
    modules: dict[str, str] = {}

    def link(name: str) -> None:
        source = files(__package__).joinpath("script", f"{name}.js").read_text("utf-8")
        for _, needed in _IMPORT.findall(source):
            if needed not in modules:
                link(needed)
        exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = $\2;", source))
        modules[name] = f"const ${name} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"

    link("main")
    return "(() => {\nif (window.__gherkin2ltl) return;\n" + "".join(modules.values()) + "})();"
