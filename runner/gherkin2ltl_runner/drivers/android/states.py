"""Reads whether a node is checked, expanded or focused. Each toolkit says so in its own way."""

from gherkin2ltl_runner.drivers.android.nodes import Node, actions_of, has


def checked(node: Node, role: str) -> bool | None:
    if role in ("checkbox", "radio"):  # React Native's may say only that it is selected
        return has(node, "checked") or (has(node, "selected") and not has(node, "checkable"))
    if role == "tab":
        return has(node, "selected")
    # A chip that is not selected looks like any other button.
    return True if role in ("button", "row") and has(node, "selected") else None


def expanded(node: Node) -> bool | None:
    offered = {"EXPAND", "COLLAPSE"} & set(actions_of(node))
    return "COLLAPSE" in offered if len(offered) == 1 else None


def focused(node: Node, in_flutter: bool) -> bool:
    """Return whether it has the focus. Flutter says so of the last field that had it, but then drops SET_TEXT."""
    actions = actions_of(node)
    return has(node, "focused") and not (in_flutter and actions and "SET_TEXT" not in actions)
