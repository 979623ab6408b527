"""Android's drop-downs, under the routine that the web's share. On the simulated device."""

from dataclasses import replace
from datetime import date
from functools import partial

import pytest

from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.drivers.simulated import SimulatedDevice
from gherkin2ltl_runner.gui.driver import VirtualClock
from gherkin2ltl_runner.samples.pickers import DatePicker
from gherkin2ltl_runner.samples.toolkit import App, Page, View, button, line, row, text
from tests.helpers import compiled, feature, verdicts

SIZES = ["Small", "Medium", "Large"]


class Orders(App):
    """Its switches say how its lists open, and what is wrong with them."""

    package = "org.example.orders"

    def start(self):
        self.size, self.day = "Small", date(2030, 1, 15)
        self.show(self._main, ".MainActivity")

    def _main(self):
        opens = partial(self.later, 1, self._open) if "slow" in self.switches else self._open
        picks = partial(DatePicker, self, self.day, partial(setattr, self, "day"))
        take = dict if "dead" in self.switches else partial(self.fields.__setitem__, "City", "Lyon")
        offers = [row("Lyon", take)] if self.fields.get("City") == "Lyo" else []
        city = replace(self.entry("City"), kind="AutoCompleteTextView", suggestions=offers)
        return Page("Order", [spinner("Size", self.size, opens), spinner("Day", str(self.day), picks), city])

    def _take(self, size):
        self.size = "Medium" if "wrong" in self.switches else self.size if "dead" in self.switches else size

    def _open(self):
        if "confirms" not in self.switches:
            return self.menu({size: partial(self._take, size) for size in SIZES})
        chosen = {"size": self.size}

        def draw():
            radios = [
                View("RadioButton", size, checked=size == chosen["size"], on_tap=partial(chosen.update, size=size))
                for size in SIZES
            ]
            accept = button("OK", self._closing(lambda: self._take(chosen["size"])))
            return Page("", [*radios, accept], is_dialog=True)

        return self.show(draw)


def spinner(label, shown, on_tap):
    return line(text(label), View("Spinner", children=[text(shown, "android:id/text1")], on_tap=on_tap))


def run(tmp_path, step, *switches, outcome='I still see "Order"'):
    device = SimulatedDevice(Orders, dict.fromkeys(switches, ""), VirtualClock())
    scenarios = compiled(feature(tmp_path, f"When {step}\nThen {outcome}"))
    return verdicts(scenarios, tmp_path, "sample:notes", AndroidDriver(device), max_actions=0, timeout=1)[0], device.app


@pytest.mark.parametrize("kind", ["plain", "slow", "confirms"])
def test_the_step_itself_fails_unless_its_option_is_taken(tmp_path, kind):
    step = 'I select "Large" from "Size"'
    result, app = run(tmp_path, step, kind)
    assert (result.status, app.size) == ("passed", "Large"), result.message
    for bug, shown in (("dead", "Small"), ("wrong", "Medium")):
        result, _ = run(tmp_path, step, kind, bug)
        assert (result.status, f'"Size" shows "{shown}"' in result.message) == ("failed", True), result.message


def test_a_suggestion_that_leaves_the_typed_text_is_not_taken(tmp_path):
    assert run(tmp_path, 'I select "Lyon" from "City"')[0].status == "passed"
    assert run(tmp_path, 'I select "Lyon" from "City"', "dead")[0].status == "failed"


def test_an_option_is_chosen_by_its_position(tmp_path):
    result, app = run(tmp_path, 'I select the second option from "Size"')
    assert (result.status, app.size) == ("passed", "Medium"), result.message


@pytest.mark.parametrize(("control", "offer"), [("Size", "Small, Medium, Large"), ("City", "")])
def test_a_list_that_lacks_the_option_is_closed_and_its_screen_is_not(tmp_path, control, offer):
    result, app = run(tmp_path, f'I select "Huge" from "{control}"')
    assert 'has no option "Huge"' in result.message and offer in result.message, result.message
    assert len(app.stack) == 1


def test_a_drop_down_may_open_a_date_picker(tmp_path):
    result, app = run(tmp_path, 'I select "2030-03-24" from "Day"')
    assert (result.status, app.day) == ("passed", date(2030, 3, 24)), result.message
