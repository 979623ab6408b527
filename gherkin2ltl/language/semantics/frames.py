"""Holds the verb frames: for each rule of the grammar, which widgets it takes and how they must be named."""

from enum import Flag, auto
from typing import NamedTuple

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.semantics.locators import CONTAINERS, noun_of
from gherkin2ltl.language.syntax.nodes import Node


class Slot(Flag):
    ANY = 0
    FOUND = auto()  # the step fails if no widget has the name, so plain nouns may be taken for one
    CONTROL = auto()  # it must be a control: the "Books" category takes no text or file, and is no dropdown
    SUBJECT = auto()  # a value or a state is said of it, so it must be clear which one it is


class Frame(NamedTuple):
    slot: Slot = Slot.ANY
    takes: tuple[str, ...] = ()  # the only nouns that fit, if not all do
    refuses: tuple[str, ...] = ()


_CONTROLS = ("button", "link", "checkbox", "radio", "option", "tab", "row", "field", "select")
_ENTRY, _VALUED = Slot.FOUND | Slot.CONTROL, Slot.FOUND | Slot.SUBJECT

FRAMES = {
    **dict.fromkeys(("tap", "press", "hover", "double_tap", "long_press"), Frame(Slot.FOUND)),
    **dict.fromkeys(("key", "expand", "collapse", "remember"), Frame(Slot.FOUND)),
    **dict.fromkeys(("type", "typed", "set"), Frame(_ENTRY)),
    **dict.fromkeys(("search", "attach"), Frame(Slot.CONTROL)),
    **dict.fromkeys(("check", "uncheck"), Frame(Slot.FOUND, takes=_CONTROLS)),
    "choose": Frame(takes=(*_CONTROLS, "image")),
    "select": Frame(_ENTRY, takes=("select", "field", "radio", "button", *CONTAINERS)),
    "clear": Frame(takes=("field", "select", "group")),
    # A rule that is named after a kind of assertion has a subject, unless it is listed below.
    **{kind.value: Frame(Slot.SUBJECT) for kind in AssertionKind},
    **dict.fromkeys(("shown", "count", "rank"), Frame()),
    **dict.fromkeys(("changed", "dated", "one_of"), Frame(_VALUED)),
    "barred": Frame(Slot.SUBJECT),
    "holds": Frame(_VALUED, refuses=("image", "checkbox")),
    "compared": Frame(_VALUED, refuses=("list", "row", "form", "dialog", "image")),
    "empty": Frame(Slot.SUBJECT, refuses=("row", "form", "dialog", "image", "checkbox", "radio", "link", "tab")),
}


def frame_of(clause: Node) -> Frame:
    return FRAMES.get(clause.name, Frame())


def fits_its_verb(widget: Node) -> bool:
    frame, noun = frame_of(widget.up), noun_of(widget)
    return noun not in frame.refuses and (not frame.takes or noun in (None, "element", *frame.takes))
