"""Simulates a chess app, with the two bugs that the FARLEAD paper found in one. Only pawns move, on one surface."""

from gherkin2ltl_runner.samples.toolkit import App, Handler, Page, View, button, icon, line, row, rows, text

FILES = "abcdefgh"


class Chess(App):
    package = "org.example.chess"
    bugs = ("sleeps", "old-moves", "forgets-settings", "resets-on-pause")
    numbers = ("reply",)  # the seconds that the computer thinks for

    def start(self) -> None:
        self._moves: list[str] = []
        self._settings = {} if "forgets-settings" in self.switches else self.data
        self.show(self._main, ".MainActivity")

    @property
    def keeps_screen_on(self) -> bool:
        return self.stack[-1].activity == ".GameActivity" and "sleeps" not in self.switches

    def _main(self) -> Page:
        more = {
            "Settings": lambda: self.show(self._settings_page, ".SettingsActivity"),
            "Statistics": self.info(".StatisticsActivity", "Statistics", f"Games started: {self.data.get('games', 0)}"),
            "About": self.info(".AboutActivity", "About", "Version 2.1", "A sample app"),
        }
        choices = [
            button("Play offline", lambda: self.show(self._setup, ".NewGameActivity")),
            button("Play online", self._online),
            button("Puzzles", self._lessons("Puzzles", ["Mate in one", "Forks", "Pins"])),
            button("Openings", self._lessons("Openings", ["Italian", "Sicilian", "French", "London"])),
        ]
        return Page("Chess", choices, [icon("More options", lambda: self.menu(more))])

    def _lessons(self, title: str, names: list[str]) -> Handler:
        listed = [row(name, self.info(".LessonActivity", name, "White to play.")) for name in names]
        return lambda: self.show(lambda: Page(title, [rows(*listed)]), f".{title}Activity")

    def _online(self) -> None:
        def connect() -> None:
            if self.fields.get("Username"):
                self.toast("The server cannot be reached")
            else:
                self.errors["Username"] = "Required"

        self.show(lambda: Page("Play online", [self.entry("Username"), button("Connect", connect)]), ".OnlineActivity")

    def _settings_page(self) -> Page:
        switches = [self.switch(name, store=self._settings) for name in ("Show coordinates", "Sound", "Confirm moves")]
        return Page("Settings", [rows(*switches, self.spinner("Board colours", ["Wood", "Marble", "Slate"]))])

    def _setup(self) -> Page:
        return Page(
            "New game", [self.spinner("Level", ["Beginner", "Club", "Master"]), button("Start game", self._play)]
        )

    def _play(self) -> None:
        self.back()
        self.timers.clear()
        self.data["games"] = self.data.get("games", 0) + 1
        self._moves = self._moves if "old-moves" in self.switches else []
        self._ranks = dict.fromkeys(FILES, 2)
        self._selected, self._thinking, self._played = "", False, 0
        self.show(self._game, ".GameActivity", on_pause=self._on_pause)

    def _on_pause(self) -> None:
        if "resets-on-pause" in self.switches:
            self._moves, self._played = [], 0

    def _game(self) -> Page:
        board = View("org.example.chess.BoardView", description="Board", height=1080, on_touch=self._touch)
        status = (
            "Computer is thinking"
            if self._thinking
            else f"Selected {self._selected}"
            if self._selected
            else "Your move"
        )
        last = f"Computer played {self._moves[-1]}" if self._played and not self._thinking else ""
        return Page(
            "Game",
            [
                board,
                line(text(status), text(last)),
                text(f"Moves made: {self._played}"),
                text(" ".join(self._moves) or "No moves yet", "history"),
            ],
            [icon("Resign", lambda: self.ask("Resign this game?", "OK", self.back))],
        )

    def _touch(self, across: float, down: float) -> None:
        file, rank = FILES[int(across * 8)], 8 - int(down * 8)
        if self._thinking:
            return
        steps = rank - self._ranks[file]
        if self._selected[:1] == file and 1 <= steps <= (2 if self._ranks[file] == 2 else 1) and rank < 5:
            self._ranks[file], self._selected, self._thinking = rank, "", True
            self._moves.append(f"{file}{rank}")
            self._played += 1
            self.later(float(self.switches.get("reply", 1)), lambda: self._reply(file))
        else:
            self._selected = f"{file}{rank}" if steps == 0 else ""

    def _reply(self, file: str) -> None:
        self._moves.append(f"{file}{9 - self._ranks[file]}")
        self._thinking = False
