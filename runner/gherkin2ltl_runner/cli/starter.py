"""Implements `gherkin2ltl init`."""

import json
from pathlib import Path

from jinja2 import Environment, PackageLoader

from gherkin2ltl_runner.drivers import is_android, is_web
from gherkin2ltl_runner.files import write_atomically

_FILES = {
    "features/first.feature": "first.feature",
    "{steps}/gherkin2ltl_steps.py": "steps.txt",
    ".gherkin2ltl/.gitignore": "gitignore.txt",
    "{steps}/words.steps": "words.steps",
    ".github/workflows/gherkin2ltl-web.yml": "web.yml",
    ".github/workflows/gherkin2ltl-android.yml": "android.yml",
}


def write_starter(folder: Path, app: str) -> None:
    """Write the starter project. A file that is there stays, and pyproject.toml only gains the tables that it lacks."""
    # GitHub's own expressions use double braces.
    templates = Environment(
        loader=PackageLoader(__package__ or "", "starter_files"),
        variable_start_string="[[",
        variable_end_string="]]",
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    is_sample = app.startswith("sample:notes")
    # behave takes the first folder that has steps or hooks, so a features/environment.py would hide steps above it.
    steps = "steps" if (folder / "steps").is_dir() and not (folder / "features/steps").is_dir() else "features/steps"
    for pattern, template in _FILES.items():
        name = pattern.format(steps=steps)
        if (is_web(app) and template == "android.yml") or (is_android(app) and template == "web.yml"):
            continue
        if (folder / name).exists():
            print(f"kept     {folder / name}")
        else:
            write_atomically(folder / name, templates.get_template(template).render(is_sample=is_sample))
            print(f"created  {folder / name}")
    project = folder / "pyproject.toml"
    existing = project.read_bytes().decode("utf-8", "surrogateescape") if project.exists() else ""
    tables = {
        "[tool.gherkin2ltl]": f"app = {json.dumps(app, ensure_ascii=False)}",
        "[tool.behave]": 'paths = ["features"]',
    }
    added = "".join(f"\n{heading}\n{keys}\n" for heading, keys in tables.items() if heading not in existing)
    write_atomically(project, existing + added if existing else added.lstrip())
    print(f"{'extended' if existing and added else 'kept    ' if existing else 'created '} {project}")
    print("\nRun it with `behave`. Write more with `gherkin2ltl studio`.")
    if not app.startswith("sample:"):
        print("If the app keeps data on a server, set `reset` in pyproject.toml to a command that restores it.")
        print("Until then, on the web, the runner's own actions send no writes. Your steps send anything.")
