"""Page sources as each Android toolkit writes them."""

import pytest
from lxml import etree
from lxml.builder import E

from gherkin2ltl_runner.drivers.android import dumps
from gherkin2ltl_runner.gui.driver import DeviceError


def node(kind, flags="", *children, top=0, **words):
    attributes = {name.replace("_", "-"): value for name, value in words.items()} | dict.fromkeys(flags.split(), "true")
    return E.node(
        {
            "class": f"android.{'view' if kind.startswith('View') else 'widget'}.{kind}",
            "bounds": f"[0,{top}][500,{top + 50}]",
        }
        | attributes,
        *children,
    )


def screen_of(*nodes):
    root = E.hierarchy({"width": "1080", "height": "2000"}, node("LinearLayout", "", *nodes, package="app"))
    return dumps.read(etree.tostring(root, encoding="unicode"), "app").screen


def label(words, **more):
    return node("TextView", text=words, **more)


TOOLKITS = {
    "Compose marks a button with a child": (
        [node("View", "clickable", node("View", content_desc="Add"), node("Button"))],
        [("button", "Add")],
    ),
    "Compose's open tab is not clickable": ([node("View", "focusable selected", label("Home"))], [("tab", "Home")]),
    "React Native's touchables only take focus": (
        [node("ViewGroup", "focusable", label("Log in"), content_desc="loginButton")],
        [("button", "Log in")],
    ),
    "Flutter's texts take focus too": (
        [node("View", "focusable", content_desc="Hi"), node("View", "focusable clickable", content_desc="Go")],
        [("button", "Go")],
    ),
    "a row has its children's words, and lends them to its switch": (
        [node("RecyclerView", "", node("LinearLayout", "clickable", label("機内モード"), node("Switch", "checkable")))],
        [("row", "機内モード"), ("checkbox", "機内モード")],
    ),
    "ON is not a name": ([node("Switch", "checkable", text="ON", content_desc="Wi-Fi")], [("checkbox", "Wi-Fi")]),
    "an aside is not a label": (
        [label("Email"), label("(required)"), node("EditText", "clickable", top=60)],
        [("field", "Email")],
    ),
}


@pytest.mark.parametrize("case", TOOLKITS)
def test_controls(case):
    nodes, controls = TOOLKITS[case]
    assert [(widget.role, widget.name) for widget in screen_of(*nodes).widgets if widget.verbs] == controls


def test_a_toolbar_names_the_screen_and_a_search_bar_does_not():
    search = node("ViewGroup", "clickable", label("Search"), resource_id="a:id/search_action_bar")
    assert screen_of(search, node("Toolbar", "", label("Alarms"))).heading == "Alarms"


def test_a_malformed_source_is_a_located_error():
    with pytest.raises(DeviceError, match=r"not well-formed XML.*line 2"):
        dumps.read("<hierarchy/>\n<hierarchy/>", "app")
