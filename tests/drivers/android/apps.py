"""Small apps, each with what one test needs of a device."""

from dataclasses import replace
from functools import partial

from gherkin2ltl_runner.samples.pickers import wheel
from gherkin2ltl_runner.samples.toolkit import App, Page, View, button, icon, line, row, rows, slider, text


class Oddities(App):
    """It has the package of the notes sample, so that it can be tested in the same session."""

    package = "org.example.notes"

    def start(self):
        self.said = "Nothing yet"
        screens = {"Deep": self._deep, "Inbox": self._inbox, "Fields": self._fields, "Ticker": self._ticker}
        buttons = [button(name, partial(self.show, draw, f".{name}Activity")) for name, draw in screens.items()]
        buttons.append(button("Sync", lambda: (self.toast("Synced"), self.show(self._ticker, ".SyncActivity"))))
        self.show(lambda: Page("Oddities", buttons), ".MainActivity")

    def _deep(self):
        view = text("Error: it is deep")
        for _ in range(80):
            view = View("android.view.ViewGroup", children=[view])
        return Page("Deep", [text("Shallow"), view])

    def _inbox(self):
        mail = replace(row("Invoice", dict), on_stroke=lambda way: setattr(self, "said", f"Swiped {way}"))
        return Page("Inbox", [text(self.said), rows(mail)])

    def _fields(self):
        path = self.entry("Path", on_enter=partial(setattr, self, "said", "Submitted"))
        pin = self.entry("PIN")
        pin.attributes = {**pin.attributes, "keys-only": "true"}
        query = replace(self.entry("Query", on_enter=partial(setattr, self, "said", "Searched")), action_only=3)
        return Page("Fields", [text(self.said), path, pin, self.entry("Contact", 0xD1), query, self.entry("Idle")])

    def _ticker(self):
        return Page("Ticker", [View("TextSwitcher", children=[text("Score 3")])])


class Sizes(App):
    """A slider from 10 to 50. Its switches say how it is built, and what is wrong with it."""

    package = "org.example.notes"

    def start(self):
        self.size = 20
        self.show(self._main, ".MainActivity")

    def _main(self):
        has = self.switches.__contains__
        bar = slider(self.size, partial(setattr, self, "size"), range(10, 51, 2), has("newest"))
        if has("ignores-fingers"):
            bar.on_touch = lambda *_: None
        if has("right-to-left"):
            bar.on_touch = lambda across, down, touch=bar.on_touch: touch(1 - across, down)
        shown = [] if has("no-figure") else [text(f"{self.size + has('shows-one-more')} pt")]
        save = button("Save", lambda: self.toast(f"Saved at {self.size}"))
        return Page("Sizes", [line(text("Size"), bar, *shown), save])


class Order(App):
    """Android's own widgets, where they differ from what one would expect."""

    package = "org.example.notes"

    def start(self):
        self.halves, self.said = 0, "Nothing yet"
        self.show(self._main, ".MainActivity")

    def _main(self):
        has, typed = self.switches.__contains__, self.fields.get("State", "")
        # By default it counts half stars, and announces that count (RatingBar.java, ProgressBar.java).
        stars = replace(slider(self.halves, partial(setattr, self, "halves"), range(11)), kind="RatingBar")
        # It offers nothing for fewer than two letters (AutoCompleteTextView.java).
        offers = [row("NY", partial(setattr, self, "said", "New York"))] * (typed == "NY" and not has("no-offers"))
        guests = Page("", [wheel(self, "Guests", dict), button("OK", self.back)], is_dialog=True)
        found = partial(self.later, float(self.switches.get("delay", 0)), partial(setattr, self, "said", "Found"))
        views = [
            line(text("Rating"), stars, *[text(f"{self.halves / 2:g}")] * has("figure")),
            button("Rate", lambda: self.toast(f"Rated {self.halves / 2:g} stars")),
            self.entry("Amount", 0x2 if has("whole-numbers") else 0x2002),
            replace(self.entry("State"), kind="AutoCompleteTextView", suggestions=offers),
            replace(self.entry("Guests"), on_text=None, on_tap=partial(self.show, lambda: guests)),
            self.entry("Query", on_enter=found),
            button("Nothing", dict),
            text(self.said),
        ]
        return Page("Order", views)


class Shopping(App):
    """A list that is added to with Enter. Its switches say what is wrong with it."""

    package = "org.example.notes"

    def start(self):
        self.items, self.is_open = [], "open" in self.switches
        self.show(self._main, ".MainActivity")

    def _main(self):
        has = self.switches.__contains__
        item = self.entry("Item", on_enter=lambda: self.items.append(self.fields.pop("Item", "")))
        if has("deaf") or (has("takes-one") and self.items):
            item.on_text = lambda _typed: None
        code = replace(self.entry("Code"), enabled=has("unlocked"))
        shop = replace(self.entry("Shop"), on_text=None)
        more = button("Details", partial(setattr, self, "is_open", self.is_open if has("stuck") else not self.is_open))
        more.attributes = {"actions": "ACTION_COLLAPSE" if self.is_open else "ACTION_EXPAND"}
        return Page("Shopping", [item, code, shop, more, *[text("Aisle 3")] * self.is_open, *map(text, self.items)])


class Settings(App):
    """Shaped as the top screen of Android's own."""

    package = "com.android.settings"

    def start(self):
        topics = [row(f"Topic {n}", partial(self.show, self._topic, ".SubSettings")) for n in range(30)]
        search = icon("Search settings", partial(self.show, self._search, ".SearchActivity"))
        self.show(lambda: Page("Settings", [search, rows(self.switch("Airplane mode"), *topics)]), ".Settings")

    def _topic(self):
        return Page("Topic", [rows(*(self.switch(f"Option {n}") for n in range(14)))])

    def _search(self):
        return Page("Search", [self.entry("Search settings")])
