"""Generates apps from a seed, on the simulated device, in which a goal takes a journey.

    python -m benchmarks.journeys [SEEDS]

Each is a tree of menus with lists, forms, switches and dead buttons. Somewhere in it lies one of:

- `flow`: three pages of forms, which refuse some values;
- `account`: a sign-in that takes only the account made by a sign-up elsewhere;
- `setting`: a text that shows only under a switch on another screen;
- `figure`: a total computed from a count that buttons on another screen change;
- `unseen count`: the same, but no screen shows the count.
"""

import sys
from functools import partial
from random import Random
from statistics import median

from benchmarks.generated import made_up_word
from benchmarks.harness import run, scenarios_from, table
from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.drivers.simulated import SimulatedDevice
from gherkin2ltl_runner.gui.driver import VirtualClock
from gherkin2ltl_runner.samples.toolkit import App, Page, button, line, row, rows, text

KINDS = ("flow", "account", "setting", "figure", "unseen count")
PASSWORD = 0x81  # Android's input type
FIELDS = ["First name", "Last name", "City", "Street", "Email", "Phone", "Company", "Comment"]


class Journey(App):
    package = "org.example.journey"

    def start(self):
        self.rng, kind = Random(self.switches["seed"]), self.switches["kind"]
        self.count, self.price, self.fee = self.rng.randint(3, 14), self.rng.randint(2, 19), self.rng.randrange(9)
        self.menus = [[]]
        home = self.menu_page("Home", self.menus[0])
        for _ in range(3):
            title, entries = self.word(), []
            self.add(title, self.menu_page(title, entries))
            self.menus.append(entries)
        for decoy in (
            self.listing,
            self.listing,
            self.note_form,
            self.switches_page,
            self.other_counter,
            self.dead_end,
        ):
            decoy(self.word())
        self.goal = getattr(self, kind.replace(" ", "_"))()
        self.show(home, ".MainActivity")

    def word(self):
        return made_up_word(self.rng)

    def add(self, label, draw):
        entries = self.rng.choice(self.menus)
        entries.insert(self.rng.randint(0, len(entries)), (label, draw))

    def menu_page(self, title, entries):
        return lambda: Page(title, [button(label, partial(self.show, draw)) for label, draw in entries])

    def listing(self, title):
        items = [(self.word(), f"Price: {self.rng.randrange(99)}") for _ in range(self.rng.randint(4, 30))]
        self.add(title, lambda: Page(title, [rows(*(row(n, self.info(".Item", n, p), text(p)) for n, p in items))]))

    def note_form(self, title):
        def save():
            self.data.setdefault(title, []).append(self.fields.pop("Name", ""))

        self.add(
            title, lambda: Page(title, [self.entry("Name"), button("Add", save), *map(text, self.data.get(title, []))])
        )

    def switches_page(self, title, *more):
        names = sorted([self.word(), self.word(), *more])
        self.add(title, lambda: Page(title, [rows(*map(self.switch, names))]))

    def other_counter(self, title):
        self.add(title, lambda: Page(title, self.counter(title)))

    def dead_end(self, title):
        labels = [self.word() for _ in range(self.rng.randint(2, 6))]
        self.add(title, lambda: Page(title, [button(label, lambda: None) for label in labels]))

    def change(self, name, by):
        self.data[name] = max(self.data.get(name, 0) + by, 0)

    def counter(self, name):
        less, more = Random(name).choice([("-", "+"), ("Fewer", "One more"), ("Remove one", "Add one"), ("Down", "Up")])
        keys = line(button(less, partial(self.change, name, -1)), button(more, partial(self.change, name, 1)))
        return [text(f"{name}: {self.data.get(name, 0)}"), keys]

    def form_page(self, title, fields, following, label="Continue", accepts=lambda: True):
        def submit():
            self.errors = {name: "This is required" for name in fields if not self.fields.get(name)}
            if "Street" in fields and len(self.fields.get("Street", "")) > 12:
                self.errors["Street"] = "Use at most 12 characters"
            if not self.errors and accepts():
                self.show(following)

        def draw():
            entries = [self.entry(name, PASSWORD if "assword" in name else 1) for name in fields]
            return Page(title, [*entries, button("Help", self.info(".Help", "Help", title)), button(label, submit)])

        return draw

    def flow(self):
        last, names = self.word(), self.rng.sample(FIELDS, 6)
        page = partial(Page, "Review", [button(last, lambda: self.toast("Thank you"))])
        for step in range(3):
            page = self.form_page(self.word(), names[2 * step : 2 * step + 2], page)
        self.add(self.word(), page)
        return f'When I tap "{last}"\nThen I see "Thank you"'

    def account(self):
        secret, accounts = self.word(), []

        def typed():
            return self.fields.pop("Email"), self.fields.pop("Password")

        def sign_up():
            accounts.append(typed())
            return True

        done, inside = partial(Page, "Welcome", [text("You may now sign in")]), partial(Page, "Desk", [text(secret)])
        self.add("Join", self.form_page("Join", ["First name", "Email", "Password"], done, "Register", sign_up))
        self.add(
            "Members", self.form_page("Members", ["Email", "Password"], inside, "Sign in", lambda: typed() in accounts)
        )
        return f'Then I can find "{secret}"'

    def setting(self):
        name, title, secret = self.word(), self.word(), self.word()
        self.switches_page("Settings", name)
        self.add(title, lambda: Page(title, [text(secret if self.data.get(name) else "Nothing here")]))
        return f'Then I can find "{secret}"'

    def figure(self):
        name, other = self.word(), self.word()
        self.add(name, lambda: Page("Amounts", [*self.counter(other), *self.counter(name)[:1], self.keys_for(name)]))
        return self.total_of(name)

    def keys_for(self, name):
        return line(*(button(f"{name} {way}", partial(self.change, name, by)) for way, by in (("down", -1), ("up", 1))))

    def unseen_count(self):
        name = self.word()
        self.add(name, lambda: Page(name, [button("Add to bag", partial(self.change, name, 1))]))
        return self.total_of(name)

    def total_of(self, name):
        title, shape = self.word(), Random(name).choice(["Total: {}", "You owe ${}.00", "{} points"])
        self.add(title, lambda: Page(title, [text(shape.format(self.fee + self.price * self.data.get(name, 0)))]))
        return f'Given I see "{shape.format(self.fee + self.price * self.count)}"'


def journey(kind, seed):
    """Return a driver, and a feature with its goal."""
    goals = []

    class Told(Journey):
        def start(self):
            super().start()
            goals.append(self.goal)

    driver = AndroidDriver(SimulatedDevice(Told, {"kind": kind, "seed": f"{kind} {seed}"}, VirtualClock()))
    driver.reset()
    return driver, f"Feature: Journey\nScenario: {kind}\n{goals[0]}"


def main(seeds=20):
    lines = []
    for kind in KINDS:
        results = []
        for seed in range(100, 100 + seeds):  # the search was tuned, and its prior fitted, on seeds below 100
            driver, feature = journey(kind, seed)
            results += run(scenarios_from(feature), "sample:journey", driver=driver, seed=seed)
        actions = [result.actions for result in results]
        found = sum(result.status == "passed" for result in results)
        lines.append(
            [kind, f"{found} of {seeds}", f"{median(actions):.0f}", max(actions), sum(n <= 200 for n in actions)]
        )
    table(["Journey", "Found", "Median actions", "Most", "Within 200"], lines)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
