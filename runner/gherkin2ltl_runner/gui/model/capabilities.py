"""Declares what a driver can do and know, so that no other code has to guess the platform."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Capabilities:
    """Says what a driver can do. It puts this on every screen that it reads. The defaults are those of plain data."""

    has_side_effects: bool = True  # its actions reach a real app, so care applies
    has_addresses: bool = False  # each screen has an address that can be opened, and Back follows a history
    records_effects: bool = False  # it sees the requests that an action causes
    reports_widget_state: bool = False  # a drop-down's choice and a tree's arrow are read directly, not inferred
    omits_states: bool = False  # a widget may not say that it is required, off or collapsed
    sends_slowly: bool = False  # an action may take several calls to reach the app
    labels_by_position: bool = False  # the text beside a control is its usual label
