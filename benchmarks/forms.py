"""Counts the forms that the runner gets past in a real browser, with no help from the feature file."""

from benchmarks.harness import run, scenarios_from, table
from tests.apps import forms
from tests.apps.server import BROWSER_ARGS, serve

GOAL = scenarios_from('Feature: Forms\nScenario: Past the form\nThen I can find "All done"')


def passed(pages, **options):
    with serve() as site:
        site.pages = {f"/{number}": html for number, html in enumerate(pages.values())}
        results = [
            run(GOAL, site.url + path[1:], max_actions=80, browser_arg=BROWSER_ARGS, **options)[0]
            for path in site.pages
        ]
    return {name: result.status == "passed" for name, result in zip(pages, results, strict=True)}


if __name__ == "__main__":
    sets = {"tuned on": passed(forms.FORMS), "written afterwards": passed(forms.LATER_FORMS)}
    table(
        ["Forms", "Passed", "Not passed"],
        [
            [name, f"{sum(each.values())} of {len(each)}", ", ".join(form for form in each if not each[form])]
            for name, each in sets.items()
        ],
    )
