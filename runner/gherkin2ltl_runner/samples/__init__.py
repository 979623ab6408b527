"""Sample apps, written once for the simulated device and for the stand-in that the tests put under Appium."""

from urllib.parse import parse_qsl

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.samples.booking import Booking
from gherkin2ltl_runner.samples.chess import Chess
from gherkin2ltl_runner.samples.notes import Notes
from gherkin2ltl_runner.samples.scores import Scores
from gherkin2ltl_runner.samples.shapes import SHAPES
from gherkin2ltl_runner.samples.tax import Tax
from gherkin2ltl_runner.samples.toolkit import App

SAMPLES: dict[str, type[App]] = {"notes": Notes, "chess": Chess, "tax": Tax, "scores": Scores, "booking": Booking}


def open_sample(address: str) -> tuple[type[App], dict[str, str]]:
    """Find a sample and its switches. An address is a name, with switches as in a URL: `chess?bug=sleeps&reply=4`."""
    name, _, query = address.partition("?")
    if name not in SAMPLES:
        raise UsageError(f"there is no sample {name!r}; there are {', '.join(SAMPLES)}")
    app, switches = SAMPLES[name], dict[str, str]()
    for key, value in parse_qsl(query, keep_blank_values=True):
        if key == "bug" and set(value.split(",")) <= set(app.bugs):
            switches |= dict.fromkeys(value.split(","), "")
        elif (key in app.numbers and value.replace(".", "", 1).isdecimal()) or (key == "toolkit" and value in SHAPES):
            switches[key] = value
        else:
            known = [*(f"bug={bug}" for bug in app.bugs), *(f"{number}=N" for number in app.numbers)]
            known.append(f"toolkit={'|'.join(SHAPES)}")
            raise UsageError(f"sample:{name} has no switch {key}={value}; it has {', '.join(known)}")
    return app, switches
