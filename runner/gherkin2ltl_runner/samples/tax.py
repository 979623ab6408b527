"""Simulates the Collider paper's tax calculator: a keypad for the income, and a deduction under Settings."""

from functools import partial

from gherkin2ltl_runner.samples.toolkit import App, Page, button, icon, line, rows, text

RATE = 0.25
NUMERIC = 2


class Tax(App):
    package = "org.example.tax"

    def start(self) -> None:
        self._income = 0
        self.show(self._keypad, ".IncomeActivity")

    def _keypad(self) -> Page:
        keys = [
            line(*(button(digit, partial(self._append, digit)) for digit in group)) for group in ("123", "456", "789")
        ]
        last = line(
            button("Clear", self._clear), button("0", partial(self._append, "0")), button("Calculate", self._calculate)
        )
        more = {
            "Settings": lambda: self.show(self._settings, ".SettingsActivity"),
            "Help": self.info(".HelpActivity", "Help", "Enter your income and tap Calculate."),
        }
        return Page(
            "Tax calculator",
            [text(f"Income: {self._income}"), *keys, last],
            [icon("More options", lambda: self.menu(more))],
        )

    def _append(self, digit: str) -> None:
        self._income = int(f"{self._income}{digit}"[:9])

    def _clear(self) -> None:
        self._income = 0

    def _settings(self) -> Page:
        return Page("Settings", [self.entry("Deduction", NUMERIC), rows(self.switch("Use the deduction"))])

    def _calculate(self) -> None:
        typed = self.fields.get("Deduction", "")
        deduction = int(typed) if typed.isdecimal() and len(typed) < 10 and self.data.get("Use the deduction") else 0
        taxable = self._income - deduction
        figures = [f"Income: {self._income}", f"Taxable: {taxable}", f"Tax: {max(taxable, 0) * RATE:.2f}"]
        warning = ["The deduction is above the income"] if taxable < 0 else []
        self.info(".ResultActivity", "Result", *figures, *warning)()
