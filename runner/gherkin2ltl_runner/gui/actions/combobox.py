"""Chooses from a drop-down that shows its options only once it is open, whatever it is made of."""

import contextlib
from collections.abc import Callable, Container
from dataclasses import replace

from gherkin2ltl.language.ir.steps import LAST, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.actions.context import ActionContext, counterpart
from gherkin2ltl_runner.gui.actions.resolve import Missing, NoSuchOption
from gherkin2ltl_runner.gui.driver import Gesture, NoEffect, NotActionable
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.model.screen import InputConstraints, Screen, Widget
from gherkin2ltl_runner.gui.scrolling.pager import lists_on, seek
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name, find_words

SHORT_QUERY = 3  # characters, for a list that finds nothing by an option's whole text
REACTION = 2.0  # seconds for a list to respond, where the driver cannot see that the app is at work
PICKER = InputConstraints("datetime-local")  # marks a dialog that the driver sets to a date or a time itself


class Selection:
    """Opens the list, brings the option into it by typing or scrolling, taps it, and checks that it took."""

    def __init__(self, context: ActionContext, select: Widget, wanted: str, nth: int | None = None) -> None:
        self._context, self._wanted, self._nth = context, wanted, nth
        self._before = context.screen
        self._select = counterpart(self._before, select) or select
        self._known = {(w.handle, w.text) for w in self._before.widgets if not w.concealed}
        self._offered: dict[str, None] = {}
        self._typed_into: Widget | None = None
        self._query: str | None = None
        # Otherwise, as on Android, a list is a window that may hide its control, and nothing says whether it is open.
        self._is_reported = self._before.capabilities.reports_widget_state

    def make(self) -> None:
        context, select = self._context, self._select
        if not select.expanded:
            if self._is_reported and self._nth is None and self._shows(select, whole=True):
                return  # a second tap could take it out again
            context.do(Gesture(Verb.TAP, select))
            if not self._is_reported and Verb.TYPE not in select.verbs:
                self._comes(lambda screen: screen.content != self._before.content)
        if _has_picker(context.screen) and not _has_picker(self._before):
            context.commit(Gesture(Verb.SELECT, select, self._wanted))
            return
        option = self._option(context.screen) or (self._option(context.screen) if self._bring_in() else None)
        if option and option.enabled:
            self.take(option)
        else:
            self._give_up(option)

    def take(self, option: Widget) -> None:
        """Tap the option, and raise NoEffect unless the control takes it."""
        context, select = self._context, self._select
        self._wanted = option.name if self._nth else self._wanted
        listed = [inner for each in self._options(context.screen) for inner in context.screen.contents(each)]
        is_taken = self._tap_and_close(option, listed) if self._is_reported else self._tap_and_confirm(option)
        context.overlook(listed)
        if not is_taken:
            shown = (counterpart(context.screen, select) or select).value
            result = f'shows "{shown}"' if shown else "shows no choice"
            raise NoEffect(f'"{self._wanted}" was tapped, but "{select.name}" {result}')

    def _tap_and_close(self, option: Widget, listed: list[Widget]) -> bool:
        """Return whether it took. The choice may show anywhere, as that of a "Jump to" list does."""
        context, select = self._context, self._select
        context.commit(Gesture(Verb.TAP, option))
        ticked = counterpart(context.screen, option)
        is_ticked = ticked is not None and bool(ticked.checked) and not option.checked and select.role == "button"
        self._close({(each.handle, each.text) for each in listed})

        def has_taken(screen: Screen) -> bool:
            now = counterpart(screen, select)
            if now is None or self._shows(now) or is_ticked:
                return True
            return _worded(screen) != _worded(self._before) and not (self._shows_another(now) or now.expanded)

        return context.comes(has_taken)

    def _tap_and_confirm(self, option: Widget) -> bool:
        """Return whether it took. The control may show it in other words, as "EUR" for "Euro", or be gone."""
        context, opened = self._context, self._context.screen

        def tap(widget: Widget) -> bool:
            before = context.screen.content
            context.commit(Gesture(Verb.TAP, widget))
            return bool(widget.checked) or self._comes(lambda screen: screen.content != before)

        def has_taken(screen: Screen) -> bool:
            now = counterpart(screen, self._select)
            if now is None or now.value is None or self._shows(now):
                return True
            return now.value not in (self._select.value, self._query) and not self._shows_another(now)

        is_ticked = option.role == "checkbox" and option.checked and confirm_button(opened)
        if not (is_ticked or tap(option)):
            return False
        button = confirm_button(context.screen)
        if button and self._is_new(button) and self._option(context.screen) and not tap(button):
            return False
        return bool(option.checked) or self._comes(has_taken)

    def _shows_another(self, now: Widget) -> bool:
        added = set(map(as_name, now.chosen or [now.value or ""])) - set(map(as_name, self._select.chosen))
        others = set(map(as_name, self._offered))
        return now.value != self._select.value and not added.isdisjoint(others)

    def suggestion(self) -> Widget | None:
        """Return the option that typing has brought up, if there is one."""
        return self._option(self._context.screen) if self._context.comes(self._option) else None

    def _shows(self, select: Widget, whole: bool = False) -> bool:
        shown = select.chosen or (select.value or "",)
        return any(as_name(each) == as_name(self._wanted) for each in shown) or (
            not whole and any(find_words(self._wanted, each) for each in shown if each not in self._offered)
        )

    def _is_new(self, widget: Widget) -> bool:
        return (widget.handle, widget.text) not in self._known and not widget.concealed

    def _is_of_the_list(self, widget: Widget) -> bool:
        if widget.role in ("select", "field") or widget.handle == self._select.handle:
            return False
        # In a list that was open already, but not among the chips of what is chosen.
        is_below = not self._select.box.top <= widget.box.point()[1] <= self._select.box.bottom
        return self._is_new(widget) or (bool(self._select.expanded) and widget.role == "option" and is_below)

    def _options(self, screen: Screen) -> list[Widget]:
        listed = [w for w in screen.widgets if self._is_of_the_list(w) and w.name]
        tappable = [w for w in listed if Verb.TAP in w.verbs and w.text]
        return [w for w in listed if w.role == "option"] or tappable

    def _option(self, screen: Screen) -> Widget | None:
        options = self._options(screen)
        self._offered |= dict.fromkeys(each.name for each in options)
        if self._nth:
            return next(iter(options[-1:] if self._nth == LAST else options[self._nth - 1 :]), None)
        target = Target(self._wanted)
        found = find(screen, target, Verb.TAP, self._is_of_the_list) or find(screen, target, None, self._is_of_the_list)
        return next((each for each in found if each.role == "option"), found[-1] if found else None)

    def _bring_in(self) -> bool:
        context = self._context
        now = counterpart(context.screen, self._select)
        fields = [w for w in context.screen.widgets if Verb.TYPE in w.verbs and (w is now or self._is_new(w))]
        field = next((each for each in fields if each.focused or each is now), fields[0] if len(fields) == 1 else None)
        if field and not self._nth:
            self._typed_into = field
            for query in self._queries():
                self._query = query
                context.do(Gesture(Verb.TYPE, counterpart(context.screen, field) or field, query))
                if self._comes(self._option) or self._scroll():
                    return True
            return False
        if now and now.expanded is False and self._is_reported:
            context.do(Gesture(Verb.KEY, now, "ArrowDown"))
        return bool(self._option(context.screen)) or self._scroll() or self._comes(self._option)

    def _queries(self) -> list[str]:
        """List what to type, in turn. Many Android lists offer no suggestion that equals what is typed."""
        wanted = self._wanted
        queries = (wanted, wanted[:SHORT_QUERY]) if self._is_reported else (wanted[:-1], wanted)
        return list(dict.fromkeys(filter(None, queries)))

    def _comes(self, test: Callable[[Screen], object]) -> bool:
        return self._context.comes(test, grace=0 if self._is_reported else REACTION)

    def _scroll(self) -> bool:
        screen = self._context.screen
        lists = [each for each in lists_on(screen) if any(map(self._is_of_the_list, screen.contents(each)[1:]))]
        return seek(self._context, lists, self._option)

    def _close(self, listed: Container[tuple[str, str]] = ()) -> None:
        """Close a list that stays open. Options with no role are known by having been `listed`."""
        if not self._is_reported:
            self._context.do(Gesture(Verb.DISMISS, self._select))
            return
        for way in (None, "outside"):
            screen = self._context.screen
            now = counterpart(screen, self._select)
            shows_options = any(w.role == "option" or (w.handle, w.text) in listed for w in self._options(screen))
            if now is None or not (now.expanded or (now.expanded is None and shows_options)):
                return
            with contextlib.suppress(NotActionable):
                self._context.do(Gesture(Verb.DISMISS, now, way))

    def _give_up(self, disabled: Widget | None) -> None:
        if self._typed_into and (field := counterpart(self._context.screen, self._typed_into)):
            self._context.do(Gesture(Verb.TYPE, field, self._typed_into.value if field.role == "field" else ""))
        self._close()
        name, offered = self._select.name, ", ".join(list(self._offered)[:12])
        if disabled:
            raise Missing(f'the option "{self._wanted}" of "{name}" is disabled')
        raise NoSuchOption(f'"{name}" has no option "{self._wanted}"' + (f"; it offers {offered}" if offered else ""))


def _worded(screen: Screen) -> str:
    """Return the screen's content without the icons and empty boxes that opening a list leaves behind."""
    return replace(screen, widgets=tuple(w for w in screen.widgets if w.text or w.value or w.checked)).content


def _has_picker(screen: Screen) -> bool:
    return any(widget.role == "dialog" and widget.rules == PICKER for widget in screen.widgets)


def confirm_button(screen: Screen) -> Widget | None:
    """Return the topmost dialog's OK button."""
    dialogs = [widget for widget in screen.widgets if widget.role == "dialog"]
    buttons = [widget for widget in screen.contents(dialogs[-1]) if widget.role == "button"] if dialogs else []
    return next(
        (w for w in buttons if "android:id/button1" in w.ids or lexicon.means("accepts", as_name(w.name))), None
    )


def select(context: ActionContext, gesture: Gesture) -> None:
    """Choose an option. The driver itself sets a control that lists its options, such as HTML's <select>."""
    assert gesture.widget
    widget, wanted = gesture.widget, gesture.value or ""
    if not widget.options:
        Selection(context, widget, wanted, gesture.nth).make()
        return
    before = context.screen
    context.commit(replace(gesture, nth=None))
    if (
        before.capabilities.reports_widget_state
        and wanted not in widget.chosen
        and not context.comes(lambda now: now.content != before.content)
    ):
        raise NoEffect(f'"{wanted}" was chosen, but "{widget.name}" still shows "{widget.value}"')
