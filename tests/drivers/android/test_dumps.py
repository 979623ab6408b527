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


def at(kind, box, flags="", *children, **words):
    found = node(kind, flags, *children, **words)
    found.set("bounds", "[{},{}][{},{}]".format(*box))
    return found


WHOLE, CARD = (0, 0, 1080, 2000), (110, 800, 970, 1200)


def window(package, box, *children, is_framed=True):
    frame = at("FrameLayout", box, "", *children, resource_id="android:id/content" * is_framed)
    return at("FrameLayout", box, "", frame, package=package)


def dump_of(*windows, selectors=()):
    root = E.hierarchy({"width": "1080", "height": "2000"}, *windows)
    return dumps.read(etree.tostring(root, encoding="unicode"), "app", frozenset(selectors))


def page():
    return window("app", WHOLE, at("Button", (0, 900, 500, 1000), "clickable", text="Save"))


def over(package, box, words, is_framed=False, **more):
    return window(package, box, at("TextView", box, text=words, **more), is_framed=is_framed)


@pytest.mark.parametrize(
    ("upper", "passages", "truncated"),
    [
        (over("com.android.systemui", (0, 0, 1080, 60), "12:00"), ["Save"], False),
        (over("com.android.systemui", (20, 80, 1060, 400), "New mail"), ["Save"], True),
        (over("a.chat", (900, 500, 1050, 650), "Ada"), ["Save"], False),
        (over("a.keyboard", (0, 1200, 1080, 2000), "q", resource_id="android:id/inputArea"), ["Save"], True),
        (over("app", (0, 300, 1080, 600), "Lyon"), ["Save", "Lyon"], False),
        (over("app", CARD, "Sure?", is_framed=True), ["Sure?"], False),
    ],
    ids=["a status bar", "a notification", "a chat bubble", "a keyboard", "a pop-up", "a dialog"],
)
def test_a_window_over_the_app(upper, passages, truncated):
    screen = dump_of(upper, page()).screen
    assert (screen.passages, screen.truncated) == (passages, truncated)


def test_an_xpath_and_a_handle_do_not_depend_on_the_windows_above():
    path = "/hierarchy/node[1]/node/node"
    alone, under = (dump_of(*upper, page(), selectors=[path]) for upper in ([], [over("app", CARD, "Lyon")]))
    assert alone.screen.widgets[0] == under.screen.widgets[0]
    assert alone.screen.widgets[0].selectors == {path}


def flutter(*children):
    return window("app", WHOLE, at("FrameLayout", WHOLE, "focusable", at("View", WHOLE, "", *children)))


def card(box):
    return at("View", box, "", at("View", box, content_desc="Sure?"), at("Button", box, "clickable", content_desc="OK"))


@pytest.mark.parametrize(
    ("shown", "is_dialog"),
    [
        (flutter(card(CARD)), True),
        (flutter(card((40, 800, 1040, 1200))), False),
        (
            flutter(card(CARD), at("View", WHOLE, "", at("View", WHOLE, "clickable dismissable", content_desc="Zu"))),
            True,
        ),
        (flutter(card(CARD), at("Button", (0, 0, 200, 100), "clickable", content_desc="Dismiss")), False),
        (window("app", CARD, card(CARD), is_framed=False), False),
    ],
    ids=["a lone card", "a centred form", "a scrim in any language", "a button named Dismiss", "a menu"],
)
def test_what_is_a_dialog(shown, is_dialog):
    assert any(widget.role == "dialog" for widget in dump_of(shown).screen.widgets) == is_dialog


STACKED = [(0, 0, 1080, 100), (0, 100, 1080, 200)]
IN_A_ROW = [(0, 0, 540, 200), (540, 0, 1080, 200)]


@pytest.mark.parametrize(
    ("kind", "boxes", "actions", "more"),
    [
        ("RecyclerView", STACKED, "ACTION_SCROLL_FORWARD", {"down"}),
        ("RecyclerView", IN_A_ROW, "ACTION_SCROLL_FORWARD,ACTION_SCROLL_BACKWARD", {"left", "right"}),
        ("View", STACKED[:1], "ACTION_SCROLL_BACKWARD,ACTION_SCROLL_UP", {"up"}),
        ("View", STACKED[:1], "ACTION_SCROLL_FORWARD", None),
        ("RecyclerView", STACKED, "ACTION_FOCUS", None),
        ("ViewPager", STACKED[:1], "ACTION_SCROLL_FORWARD", set()),
    ],
)
def test_which_way_a_list_has_more(kind, boxes, actions, more):
    items = (at("TextView", box, text="Item") for box in boxes)
    assert screen_of(at(kind, (0, 0, 1080, 200), "scrollable", *items, actions=actions)).widgets[0].more == more


def test_a_wheel_is_not_scrolled_to_look_for_something():
    assert not screen_of(node("NumberPicker", "scrollable", node("EditText", text="12"))).partial


def test_a_compose_checkbox_is_one_control():
    box = node("View", "checkable clickable", label("Agree"), node("CheckBox"))
    assert [(widget.role, widget.name) for widget in screen_of(box).widgets] == [("checkbox", "Agree")]


def test_flutters_snackbars_and_swiped_rows_are_read_and_never_scrolled():
    swiped = at("View", STACKED[0], "scrollable clickable", content_desc="Buy milk")
    delete = at("Button", (900, 100, 1080, 200), "clickable", tooltip_text="Delete")
    todos = at(
        "View", (0, 0, 1080, 900), "is-collection", swiped, at("View", STACKED[1], "", delete, content_desc="Tea")
    )
    snackbar = at("View", (0, 1800, 1080, 1900), "scrollable dismissable", content_desc="Not saved", live_region="1")
    screen = dump_of(flutter(todos, snackbar)).screen
    assert (screen.passages, screen.partial) == (["Buy milk", "Tea", "Delete", "Not saved"], False)
    assert [widget.text for widget in screen.widgets if widget.message] == ["Not saved"]


def test_an_inverted_list_has_its_rest_above():
    chat = at("ViewGroup", WHOLE, "", *(at("TextView", box, text="Hi") for box in reversed(STACKED)))
    assert screen_of(at("ScrollView", WHOLE, "scrollable", chat, actions="ACTION_SCROLL_DOWN")).widgets[0].more == {
        "up"
    }


def test_the_screen_is_as_large_as_its_windows():
    assert dump_of(window("app", (0, 0, 1080, 2200), label("Hi"))).screen.size == (1080, 2200)


def test_an_inverted_list_is_read_from_the_top():
    lines = (at("TextView", box, text=text) for box, text in zip(STACKED[1::-1], ["Newest", "Oldest"], strict=True))
    assert screen_of(at("ScrollView", WHOLE, "", at("ViewGroup", WHOLE, "", *lines))).passages == ["Oldest", "Newest"]


def test_a_named_pane_in_a_web_view_scrolls():
    pane = at("View", WHOLE, "scrollable", label("Hi"), content_desc="Messages", actions="ACTION_SCROLL_DOWN")
    web_view = at("View", WHOLE, "", pane)
    web_view.set("class", "android.webkit.WebView")
    assert screen_of(web_view).partial


def test_what_is_invisible_is_dropped_and_the_rest_keeps_its_path():
    holder = node("View", "", node("Button", text="Play"), displayed="false")
    holder.set("class", "androidx.compose.ui.viewinterop.ViewFactoryHolder")
    page = node("View", "", label("On the next page"), displayed="false")
    [button] = screen_of(page, holder).widgets
    assert (button.name, button.handle.endswith("/node[2]/node")) == ("Play", True)


def test_a_web_view_with_no_tree_yet_is_loading():
    def page(*children):
        view = at("WebView", WHOLE, "", *children)
        view.set("class", "android.webkit.WebView")
        return screen_of(label("Help"), view)

    assert (page().busy, page(label("Welcome")).busy) == (True, False)


def test_a_slider_keeps_its_name_as_its_label_changes():
    bar = node("SeekBar", top=60, text="0.35")
    slider = screen_of(label("Tip: 35%"), bar).widgets[1]
    assert (slider.name, slider.value) == ("Tip", "35")


def test_a_described_element_of_a_web_view_is_no_field():
    """Chromium gives a description as the hint (GetAndroidHint in browser_accessibility_android.cc)."""
    web_view = at("View", WHOLE, "", node("View", "clickable", text="Pro plan", hint="Billed yearly"))
    web_view.set("class", "android.webkit.WebView")
    assert [(widget.role, widget.text) for widget in screen_of(web_view).widgets] == [("button", "Pro plan")]


def test_several_chips_may_be_selected():
    """Flutter's chip.dart."""
    flags = ["clickable focusable selected"] * 2 + ["clickable focusable"]
    chips = [at("Button", (200 * n, 0, 200 * n + 190, 90), each, content_desc="Tag") for n, each in enumerate(flags)]
    assert [widget.checked for widget in dump_of(flutter(*chips)).screen.widgets] == [True, True, None]


@pytest.mark.parametrize(("flags", "checked"), [("selected", True), ("", False), ("checkable selected", False)])
def test_react_natives_radio_may_say_selected_for_checked(flags, checked):
    """setState in ReactAccessibilityDelegate.java."""
    assert screen_of(node("RadioButton", f"clickable {flags}", content_desc="Tea")).widgets[0].checked is checked


def test_a_reversed_compose_list_is_read_from_the_top_and_scrolls_as_it_says():
    """Its items are listed as they were placed, the lowest first (SemanticsNode.kt, LazyListMeasure.kt)."""
    lines = (at("TextView", box, text=text) for box, text in zip(STACKED[::-1], ["Newest", "Oldest"], strict=True))
    screen = screen_of(at("View", WHOLE, "is-collection scrollable", *lines, actions="ACTION_SCROLL_UP"))
    assert (screen.passages, screen.widgets[0].more) == (["Oldest", "Newest"], {"up"})
