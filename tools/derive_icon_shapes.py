"""Makes the table of icon shapes and its licences from open icon sets, and measures it on each set in turn, left out.

npm install --prefix DIR lucide-static@1.94.0 heroicons@2.2.0 bootstrap-icons@1.13.2 \
    @material-design-icons/svg@0.14.15 @fortawesome/fontawesome-free@7.3.1
python tools/derive_icon_shapes.py DIR/node_modules
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

from playwright.sync_api import sync_playwright

from gherkin2ltl_runner.drivers.web.browser import find_chromium

SCRIPT = Path(__file__).parents[1] / "runner/gherkin2ltl_runner/drivers/web/script"
SETS = {
    "lucide-static": ["icons"],
    "heroicons": ["24/outline", "24/solid", "20/solid"],
    "bootstrap-icons": ["icons"],
    "@material-design-icons/svg": ["filled", "outlined"],
    "@fortawesome/fontawesome-free": ["svgs/solid", "svgs/regular"],
}
# The names of the files that show each shape.
SHAPES = {
    "more": r"ellipsis(-vertical|-horizontal|-[vh])?|more-(vert|vertical|horiz|horizontal)|three-dots(-vertical)?",
    "menu": r"menu|bars(-3)?|navicon|list(?= bootstrap)",
    "add": r"add|plus(-lg|-small)?",  # not in a ring, which would outweigh what is in it
    "edit": r"edit(-2)?|create|mode(-edit)?|pencil(-fill|-square|-alt)?|pen(-fill)?|square-pen|pen-to-square",
    "delete": r"delete(?= @material)|delete-outline|trash-?[23]?(-fill|-can|-alt)?",
    "close": r"close|clear|x(-lg|-mark)?|xmark|times",
    "search": r"search|magnifying-glass",
    "filter": r"filter(-list|-alt)?|funnel(-fill)?|list-filter",
    "settings": r"settings|gear(-fill)?|cog(-[68]-tooth)?(?! lucide)",
}
LIKENESS = float(re.search(r"LIKENESS = ([\d.]+)", (SCRIPT / "icons.js").read_text())[1])
LOOK_ALIKE = 0.9  # with a lower one, the table grows and fewer icons are known
SKETCH = """async (icons) => {
  const { sketchOf } = await import("/sketches.js");
  return icons.map((icon) => { document.body.innerHTML = icon; return sketchOf(document.querySelector("svg")); });
}"""


def shape_of(package, path):
    name = f"{path.stem.replace('_', '-')} {package}"
    return next((shape for shape, files in SHAPES.items() if re.match(f"({files}) ", name)), "")


def sketches(modules):
    """List each distinct icon as its package, file name, shape and sketch, drawn by the page's own script."""
    files = [
        (p, path) for p, folders in SETS.items() for f in folders for path in sorted((modules / p / f).glob("*.svg"))
    ]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        page.route("**/*", lambda route: route.fulfill(content_type="text/html", body="<body>"))
        page.route("**/*.js", lambda route: route.fulfill(path=SCRIPT / route.request.url.rpartition("/")[2]))
        page.goto("http://127.0.0.1/")
        drawn = page.evaluate(SKETCH, [path.read_text("utf-8") for _, path in files])
    icons = [
        (p, path.stem, shape_of(p, path), tuple(cells)) for (p, path), cells in zip(files, drawn, strict=True) if cells
    ]
    return list({icon[3]: icon for icon in sorted(icons, key=lambda icon: bool(icon[2]))}.values())


def standardized(cells):
    mean = fmean(cells)
    length = sum((cell - mean) ** 2 for cell in cells) ** 0.5 or 1
    return [(cell - mean) / length for cell in cells]


def table_for(icons, likeness):
    """Take the icons that have a shape, and the look-alikes that would be mistaken for one."""
    named = [icon for icon in icons if icon[2]]
    return named + [icon for icon in icons if not icon[2] and max(likeness(icon, each) for each in named) >= LOOK_ALIKE]


def measure(icons, likeness):
    counts, mistaken = Counter(), []
    for package in SETS:
        table = table_for([icon for icon in icons if icon[0] != package], likeness)
        for icon in (icon for icon in icons if icon[0] == package):
            nearest = max(table, key=lambda each: likeness(icon, each))
            found = nearest[2] if likeness(icon, nearest) >= LIKENESS else ""
            counts[
                "known" if icon[2] else "other", "unnamed" if not found else "right" if found == icon[2] else "wrong"
            ] += 1
            if found not in ("", icon[2]):
                mistaken.append(f"{icon[1]}={found}")
    print(dict(counts), *mistaken)


def main(modules):
    icons = sketches(modules)
    vectors, known = {icon: standardized(icon[3]) for icon in icons}, {}
    numbers = {id(icon): vectors[icon] for icon in icons}

    def likeness(one, other):
        key = id(one), id(other)
        if key not in known:
            known[key] = sum(map(float.__mul__, numbers[key[0]], numbers[key[1]]))
        return known[key]

    rows = sorted((shape, "".join(f"{cell:x}" for cell in cells)) for _, _, shape, cells in table_for(icons, likeness))
    (SCRIPT / "shapes.js").write_text(
        "// Made by tools/derive_icon_shapes.py from the icon sets in shapes-licences.txt. One with no name is a look-alike.\n"
        "export const SHAPES = [\n" + "".join(f"  {json.dumps(row)},\n" for row in rows) + "];\n"
    )
    versions = {package: json.loads((modules / package / "package.json").read_text())["version"] for package in SETS}
    licences = (f"== {p} {versions[p]} ==\n\n{next((modules / p).glob('LICENSE*')).read_text('utf-8')}\n" for p in SETS)
    opening = "shapes.js holds icons of these sets, each reduced to 12 by 12 shades of grey.\n\n"
    (SCRIPT / "shapes-licences.txt").write_text(opening + "".join(licences), "utf-8")
    measure(icons, likeness)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
