"""Simulates a notes app, with the two bugs that the FARLEAD paper found in one, and a few more."""

from functools import partial
from typing import Any

from gherkin2ltl_runner.samples.toolkit import App, Page, View, button, icon, line, row, rows, text

COLOURS = ["Black", "Red", "Green", "Blue", "Yellow"]
PERMISSIONS = "com.android.permissioncontroller"


class Notes(App):
    package = "org.example.notes"
    bugs = ("no-black", "saves-on-cancel", "dead-save", "full-at-three", "crash-on-export")

    def start(self) -> None:
        self.notes: list[dict[str, Any]] = self.data.setdefault("notes", [])
        self.show(self._main, ".MainActivity")

    def open_link(self, url: str) -> None:
        if url == "notes://about":
            self._about()
        else:
            super().open_link(url)

    def _live(self, in_trash: bool = False) -> list[dict[str, Any]]:
        return [note for note in self.notes if note.get("in trash", False) == in_trash]

    def _main(self) -> Page:
        notes = self._live()
        if self.data.get("Sort by") == "Title":
            notes.sort(key=lambda note: note["title"])
        count = len(notes)
        listed = [row(n["title"], partial(self._edit, n), on_long_press=partial(self._note_menu, n)) for n in notes]
        kinds = {
            "Text note": self._edit,
            "Checklist": self._checklist,
            "Sketch": self._sketch,
            "Voice note": self._voice,
        }
        more = {"Settings": self._settings, "Trash": self._trash, "Help": self._help, "About": self._about}
        return Page(
            "Notes",
            [
                text(f"{count} note{'' if count == 1 else 's'}", "note_count"),
                button("New note", lambda: self.menu(kinds)),
                rows(*listed),
            ],
            [icon("Search", self._search), icon("More options", lambda: self.menu(more))],
        )

    def _note_menu(self, note: dict[str, Any]) -> None:
        def delete() -> None:
            note["in trash"] = True

        self.menu(
            {
                "Delete": lambda: self.ask("Move this note to the trash?", "OK", delete),
                "Duplicate": lambda: self.notes.append(dict(note)),
            }
        )

    def _edit(self, existing: dict[str, Any] | None = None) -> None:
        note = existing or {}
        self.fields, self.errors = {"Title": note.get("title", ""), "Text": note.get("text", "")}, {}

        def store() -> None:
            is_full = "full-at-three" in self.switches and len(self.notes) >= 3
            if (self.fields["Title"] or self.fields["Text"]) and not is_full:
                self.notes += [] if note else [note]
                note.update(title=self.fields["Title"] or "Untitled", text=self.fields["Text"])

        def save() -> None:
            if "dead-save" in self.switches:
                return
            if len(self.fields["Title"]) > 40:
                self.errors["Title"] = "Use at most 40 characters"
                return
            self.fields["Title"] = self.fields["Title"] or "Untitled"
            self.back()
            self.toast("Note saved")

        def cancel() -> None:
            window.on_pause = store if "saves-on-cancel" in self.switches else None
            self.back()

        def draw() -> Page:
            buttons = line(button("Cancel", cancel), button("Save", save))
            return Page("Text note", [self.entry("Title"), self.entry("Text"), buttons])

        window = self.show(draw, ".TextNoteActivity", on_pause=store)

    def _checklist(self) -> None:
        items: list[str] = []
        ticks: dict[str, Any] = {}

        def add() -> None:
            items.extend(filter(None, [self.fields.pop("New item", "")]))

        def draw() -> Page:
            listed = rows(*(self.switch(item, store=ticks) for item in items))
            return Page("Checklist", [line(self.entry("New item", on_enter=add), button("Add", add)), listed])

        self.show(draw, ".ChecklistNoteActivity")

    def _sketch(self) -> None:
        strokes: list[str] = []
        colours = [colour for colour in COLOURS if colour != "Black" or "no-black" not in self.switches]
        palette = {colour: partial(self.fields.__setitem__, "pen", colour) for colour in colours}
        self.fields = {"pen": "Blue"}

        def draw() -> Page:
            canvas = View("android.view.View", description="Canvas", height=900, on_stroke=strokes.append)
            canvas.on_touch = lambda _x, _y: strokes.append("dot")
            status = line(text(f"Pen: {self.fields['pen']}"), text(f"Strokes: {len(strokes)}"))
            return Page(
                "Sketch",
                [canvas, status],
                [icon("Palette", lambda: self.menu(palette, "Pen colour")), icon("Undo", strokes.clear)],
            )

        self.show(draw, ".SketchActivity")

    def _voice(self) -> None:
        def answer(allowed: bool) -> None:
            self.back()
            self.data["microphone"] = allowed
            if allowed:
                self._voice()
            else:
                self.toast("The microphone is needed")

        if self.data.get("microphone"):
            self.info(".AudioNoteActivity", "Voice note", "Ready to record")()
            return
        choices = [button("While using the app", partial(answer, True)), button("Don't allow", partial(answer, False))]
        self.show(
            lambda: Page("", [text("Allow Notes to record audio?"), *choices], is_dialog=True)
        ).package = PERMISSIONS

    def _search(self) -> None:
        def draw() -> Page:
            wanted = self.fields.get("Search notes", "").lower()
            found = [note for note in self._live() if wanted and wanted in note["title"].lower()]
            return Page(
                "Search", [self.entry("Search notes"), rows(*(row(n["title"], partial(self._edit, n)) for n in found))]
            )

        self.fields = {}
        self.show(draw, ".SearchActivity")

    def _trash(self) -> None:
        def draw() -> Page:
            restore = [
                line(text(n["title"]), button("Restore", partial(n.pop, "in trash"))) for n in self._live(in_trash=True)
            ]
            return Page("Trash", [rows(*restore) if restore else text("The trash is empty")])

        self.show(draw, ".TrashActivity")

    def _settings(self) -> None:
        def draw() -> Page:
            switches = [self.switch(name) for name in ("Dark theme", "Show word count", "Show dates")]
            choices = [
                self.spinner("Font size", ["Medium", "Small", "Large"]),
                self.spinner("Sort by", ["Date", "Title"]),
            ]
            return Page("Settings", [rows(*switches, *choices, row("Backup", self._backup))])

        self.show(draw, ".SettingsActivity")

    def _backup(self) -> None:
        def export() -> None:
            if "crash-on-export" in self.switches:
                raise OSError("storage is not mounted")
            self.toast(f"Exported {len(self._live())} notes")

        self.show(lambda: Page("Backup", [button("Export notes", export)]), ".BackupActivity")

    def _help(self) -> None:
        topics = [
            "Writing",
            "Checklists",
            "Sketches",
            "Voice",
            "Searching",
            "Sorting",
            "Themes",
            "Fonts",
            "Dates",
            "Counting",
        ]
        topics += [
            "Duplicates",
            "Restoring",
            "Exporting",
            "Links",
            "Permissions",
            "Privacy",
            "Shortcuts",
            "Troubleshooting",
        ]
        listed = [row(topic, self.info(".TopicActivity", topic, f"All about {topic.lower()}.")) for topic in topics]
        self.show(lambda: Page("Help", [rows(*listed)]), ".HelpActivity")

    def _about(self) -> None:
        licence = button("Licence", self.info(".LicenceActivity", "Licence", "MIT"))
        self.show(lambda: Page("About", [text("Version 1.4"), licence]), ".AboutActivity")
