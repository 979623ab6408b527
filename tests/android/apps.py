"""Small apps, each with what one test needs of a device."""

from dataclasses import replace
from functools import partial

from gherkin2ltl_runner.samples.toolkit import App, Page, View, button, icon, row, rows, text


class Oddities(App):
    """It has the package of the notes sample, so that it can be tested in the same session."""

    package = "org.example.notes"

    def start(self):
        self.said = "Nothing yet"
        screens = {"Deep": self._deep, "Inbox": self._inbox, "Fields": self._fields, "Ticker": self._ticker}
        buttons = [button(name, partial(self.show, draw, f".{name}Activity")) for name, draw in screens.items()]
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
        return Page("Fields", [text(self.said), path, pin, self.entry("Contact", 0xD1)])

    def _ticker(self):
        return Page("Ticker", [View("TextSwitcher", children=[text("Score 3")])])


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
