"""Simulates a score keeper for two teams, with counters."""

from functools import partial

from gherkin2ltl_runner.samples.toolkit import App, Page, View, button, icon, line, text

POINTS = {"free throw": 1, "basket": 2, "three-pointer": 3}


class Scores(App):
    package = "org.example.scores"

    def start(self) -> None:
        self._points = {"Home": 0, "Guests": 0}
        self.show(self._board, ".ScoreActivity")

    def _board(self) -> Page:
        views: list[View] = []
        for team, points in self._points.items():
            keys = (button(f"{team} {name}", partial(self._add, team, worth)) for name, worth in POINTS.items())
            views += [
                text(f"{team}: {points}"),
                line(*keys, button(f"{team} correction", partial(self._add, team, -1))),
            ]
        more = {"Summary": self._summary, "New match": lambda: self._points.update(Home=0, Guests=0)}
        return Page("Scoreboard", views, [icon("More options", lambda: self.menu(more))])

    def _add(self, team: str, worth: int) -> None:
        self._points[team] = max(self._points[team] + worth, 0)

    def _summary(self) -> None:
        home, guests = self._points.values()
        self.info(".SummaryActivity", "Summary", f"Total: {home + guests}", f"Lead: {home - guests}")()
