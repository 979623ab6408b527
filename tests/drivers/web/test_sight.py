"""What a person would see and hit: through layers and frames, in lists that draw on demand, and after late answers."""

import pytest

from gherkin2ltl_runner.gui.scrolling import pager
from tests.twins import Twins, check, runner

SEES = 'Then I see "Saved"'
BOX = '<div style="position: relative; width: 200px"><p>Saved</p>{}</div>'.format
GO = """<iframe style="{}" srcdoc="<button style='margin: 90px 0 0 200px' onclick='parent.out.append(`Done`)'>Go</button>"></iframe>""".format
# It reuses its elements, so their order in the document is not their order on the screen.
VIRTUAL = """<div id=list style="height: 300px; width: 300px; overflow: auto"><div id=inner style="position: relative"></div></div><script>
const names = Array.from({length: 40}, (_, n) => `Order ${n + 1}`);
inner.innerHTML = '<div style="position: absolute; height: 30px"><span></span> <button>Open</button></div>'.repeat(11);
inner.style.height = names.length * 30 + "px";
(list.onscroll = () => { const first = Math.min(Math.floor(list.scrollTop / 30), names.length - 11);
  for (let n = first; n < first + 11; n++) { const row = inner.children[n % 11];
    row.style.top = n * 30 + "px"; row.firstChild.textContent = names[n]; row.lastChild.onclick = () => say(`Opened ${n + 1}`) } })();
</script>"""
FEED = """<ul id=feed style="height: 100px; overflow: auto"></ul><script>
const more = () => feed.children.length < LENGTH && feed.insertAdjacentHTML("beforeend", `<li>Post ${feed.children.length}`.repeat(10));
more(); feed.onscroll = () => feed.scrollTop + 110 > feed.scrollHeight && more()</script>"""
STICKY = """<main style="height: 300px; overflow: auto; position: relative"><p style="margin: 0; height: 30px">Saved</p>
<header style="position: sticky; top: 0; height: 60px; margin-top: 0; background: red"></header>
<div style="height: 900px"></div></main><script>$$("main")[0].scrollTop = 30</script>"""
SIGHTS = {
    "a gradient": Twins(
        BOX('<div style="position: absolute; inset: -5px; background: linear-gradient(#222, transparent)"></div>'),
        SEES,
        "transparent",
        "#444",
    ),
    "a layer that lets taps through, far down the page": Twins(
        '<div style="height: 2000px"></div>'
        + BOX(
            '<div style="position: absolute; inset: -5px; z-index: -1; background: red; pointer-events: none"></div>'
        ),
        SEES,
        "z-index: -1",
        "z-index: 1",
    ),
    "a layer from a style sheet": Twins(
        '<style>div::after {content: ""; position: absolute; inset: -5px; background: #fff8}</style>' + BOX(""),
        SEES,
        "#fff8",
        "#fff",
    ),
    "a notice that has scrolled out above a sticky header": Twins(
        STICKY,
        SEES,
        "margin-top: 0",
        "margin-top: -30px",
    ),
    "a notice that draws the sticky header over itself": Twins(STICKY, SEES, "margin: 0;", "margin: 0 0 -30px;"),
    "a notice that is placed under the sticky header": Twins(
        STICKY, SEES, "margin: 0;", "margin: 0; position: absolute;"
    ),
    "a bar that scrolling clears": Twins(
        '<p style="position: absolute; top: 740px">Saved</p><div style="height: 2000px"></div><div style="position: fixed; inset: 700px 0 0; background: red"></div>',
        SEES,
        "height: 2000px",
        "",
    ),
    "white on white": Twins(
        '<div style="position: relative"><div style="position: absolute; inset: 0; background: navy"></div><p style="position: relative; color: #fff">Saved</p></div>',
        SEES,
        "navy",
        "#fefefe",
    ),
    "a frame in a closed panel": Twins(
        '<div style="height: 90px; overflow: hidden"><iframe srcdoc="Saved"></iframe></div>', SEES, "90px", "0"
    ),
    "a turned frame, and a layer over it": Twins(
        GO("transform: scale(0.6) rotate(20deg)") + '<div style="position: fixed; inset: 600px 0 0"></div>',
        'And I tap "Go"\nThen I see "Done"',
        "inset: 600px 0 0",
        "inset: 60px 600px 400px 0",
        "covered",
    ),
    "a sheet that slides in": Twins(
        """<button onclick="sheet.style.translate = '0 0'">Open</button><div id=sheet style="position: fixed; top: 90px; translate: 0 600px; transition: 1.1s linear">
        <button style="display: block; height: 14px" onclick="say(`Green at ${Math.round(sheet.getBoundingClientRect().top)}`)">Green</button></div>""",
        'And I tap "Open"\nAnd I tap "Green"\nThen I see "Green at 90"',
        "'0 0'",
        "'0 9px'",
    ),
    "a layer that comes between aiming and tapping": Twins(
        """<button onmousemove="trap.hidden = true" onclick="say('Done')">Go</button>
        <div id=trap hidden style="position: fixed; inset: 0 600px 400px 0" onclick="say('Done')">Advert</div>""",
        'And I tap "Go"\nThen I see "Done"',
        "trap.hidden = true",
        "trap.hidden = false",
        'covered by "Advert"',
    ),
    "a row under a dialog, which has not gone": Twins(
        """<ul><li id=row>Milk</ul><button onclick="ask.show()">Ask</button>
        <dialog id=ask style="inset: 40px auto auto 0; width: 300px; height: 60px"><button onclick="row.remove()">Yes</button></dialog>""",
        'And I tap "Ask"\nAnd I tap "Yes"\nThen I do not see "Milk"',
        "row.remove()",
        "",
    ),
    "a socket's answer": Twins(
        """<button onclick="socket.send('save')">Save</button>
        <script>const socket = new WebSocket("/socket?Saved"); socket.onmessage = ({data}) => say(data)</script>""",
        'And I tap "Save"\nThen I do not see "Error"',
        "?Saved",
        "?Error",
    ),
    "a stream's answer": Twins(
        """<button onclick="fetch('/publish?Saved')">Save</button>
        <script>new EventSource("/stream").addEventListener("result", ({data}) => say(data))</script>""",
        'And I tap "Save"\nThen I do not see "Error"',
        "?Saved",
        "?Error",
    ),
    "a row that is not drawn": Twins(
        VIRTUAL,
        'And I scroll to "Order 35"\nAnd I tap "Open" in the row with "Order 2"\nThen I see "Opened 2"',
        "length: 40",
        "length: 34",
        "did not bring up",
    ),
    "an absence in a virtual list": Twins(
        VIRTUAL, 'Then I do not see "Order 41"', "length: 40", "length: 41", "Scrolling through"
    ),
    "an absence in a virtual list that has a spacer and draws late": Twins(
        """<div style="height: 300px; overflow: auto; position: relative" onscroll="setTimeout(draw, 150, Math.floor(scrollTop / 30))">
        <div id=spacer style="height: 1500px"></div><div id=rows style="position: absolute"></div></div><script>
        function draw(first) { rows.style.top = first * 30 + "px"; rows.innerHTML = Array.from({length: Math.min(11, 50 - first)},
          (_, n) => `<div style="height: 30px">${first + n == 34 ? "Paid" : "Order"} ${first + n}</div>`).join("") }
        draw(0)</script>""",
        'Then I do not see "Overdue"',
        "Paid",
        "Overdue",
        "Scrolling through",
    ),
    "a count and an order in a virtual list": Twins(
        VIRTUAL, 'Then I see 40 rows\nAnd "Order 9" comes before "Order 33"', "length: 40", "length: 39", "was 39"
    ),
    "equal rows in a list that grows": Twins(
        FEED.replace("LENGTH", "30"), "Then I see 30 rows", "< 30", "< 40", "was 40"
    ),
}


@pytest.fixture(scope="module")
def run(site, browser):
    return runner(site, browser)


@pytest.mark.parametrize("broken", [False, True], ids=["sound", "broken"])
@pytest.mark.parametrize("name", SIGHTS)
def test_a_sight(run, tmp_path, name, broken):
    check(run, tmp_path, SIGHTS[name], broken)


def test_an_absence_in_an_endless_feed_is_inconclusive(run, tmp_path, monkeypatch):
    monkeypatch.setattr(pager, "MAX_SCROLLS", 3)
    assert run(tmp_path, FEED.replace("LENGTH", "Infinity"), 'Then I do not see "Error"').status == "inconclusive"


@pytest.mark.parametrize(("touch_points", "event"), [(1, "touchend"), (0, "mouseup")])
def test_a_swipe_is_a_touch_on_a_touch_device(run, tmp_path, touch_points, event):
    html = f"""<p id=card style="height: 90px">Card</p><script>
    Object.defineProperty(navigator, "maxTouchPoints", {{value: {touch_points}}});
    for (const type of ["touchend", "mouseup"]) card.addEventListener(type, () => say(type))</script>"""
    assert run(tmp_path, html, f'And I swipe left on "#card"\nThen I see "{event}"').status == "passed"
