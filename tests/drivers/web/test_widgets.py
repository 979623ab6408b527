"""Each widget pattern, built the way that component libraries build it."""

import pytest

from gherkin2ltl_runner.gui.text.dates import is_another_date
from tests.twins import Twins, check, runner

# The options are drawn at the end of the page, and only while the list is open.
POPUP = """<script>
function offer(box, names, pick, role = "option") {
  window.list?.remove();
  box.ariaExpanded = names !== null;
  if (!names) return;
  window.list = document.body.appendChild(document.createElement("div"));
  list.style = "position: absolute; top: 120px; background: white; cursor: pointer";
  for (const name of names) Object.assign(list.appendChild(document.createElement("div")), {textContent: name, role, onclick: () => pick(name)});
}
addEventListener("keydown", (event) => event.key === "Escape" && offer(box, null));
</script>"""
CALENDAR = """<label>Due <input id=due readonly onclick="draw()"></label><div id=pop style="position: absolute; width: 280px"></div><script>
let month = new Date(2030, 0);
const turn = (by) => { month.setMonth(month.getMonth() + by); draw() };
const pick = (day) => { due.value = `${day}/${month.getMonth() + 1}/${month.getFullYear()}`; pop.innerHTML = "" };
const draw = () => pop.innerHTML = `<button aria-label=Previous onclick="turn(-1)">‹</button> ${month.toLocaleString("en", {month: "long", year: "numeric"})}
  <button aria-label=Next onclick="turn(1)">›</button><br>` + [30, 31, ...Array.from({length: 28}, (_, n) => n + 1), 1, 2]
  .map((day, n) => `<button style="width: 40px" onclick="pick(${n > 1 && n < 30 ? day : 0})">${day}</button>`).join("");
</script>"""
WIDGETS = {
    "a select-only combobox": Twins(
        POPUP
        + """<span id=name>Currency</span><div id=box role=combobox aria-labelledby="name box" tabindex=0 aria-expanded=false
        onclick="offer(box, ['Dollar', 'Euro', 'Yen'], (name) => { box.textContent = name; offer(box, null) })">Dollar</div>""",
        'And I select "Euro" from "Currency"\nThen "Euro" is selected in "Currency"\nWhen I select the last option from "Currency"\nThen "Yen" is selected in "Currency"',
        "box.textContent = name;",
        "box.after(document.createElement('button'));",
        'but "Currency" shows "Dollar"',
    ),
    "a multi-select with a hidden input and options with no role": Twins(
        POPUP
        + """<label for=box>Labels</label><div style="border: 1px solid; width: 300px; height: 24px"
        onclick="offer(box, ['Bug', 'Docs', 'Urgent'], (name) => chips.innerHTML += `<b>${name}</b> `, null)">
        <span id=chips></span><input id=box role=combobox aria-expanded=false readonly style="opacity: 0; width: 2px"></div>""",
        'And I select "Bug" from "Labels"\nAnd I select "Urgent" from "Labels"\nThen "Bug" is selected in "Labels"\nAnd I do not see "Docs"',
        "+=",
        "=",
    ),
    "options that load as one types": Twins(
        POPUP
        + """<label>Owner <input id=box role=combobox aria-expanded=false oninput="clearTimeout(window.due); due = setTimeout(() =>
        offer(box, ['Ada', 'Grace'].filter((name) => name.startsWith(box.value)), (name) => { say(`Given to ${name}`); offer(box, null) }), 550)"></label>""",
        'And I select "Grace" from "Owner"\nThen I see "Given to Grace"',
        "'Grace'",
        "'Graham'",
        'has no option "Grace"',
    ),
    "a hidden select with a stand-in": Twins(
        POPUP
        + """<label for=real>Size</label><select id=real hidden></select><div id=box class=fancy-select
        onclick="offer(box, ['S', 'M', 'L'], (name) => { box.textContent = name; offer(box, null) }, null)">S</div>""",
        'And I select "L" from "Size"\nThen "L" is selected in "Size"',
        "box.textContent = name",
        "box.textContent = 'M'",
        'shows "M"',
    ),
    "a multi-select with no roles": Twins(
        POPUP
        + """<div>Labels</div><div class=x-select><div id=chips tabindex=0 style="cursor: pointer; height: 24px" onclick="window.list?.isConnected
        ? list.remove() : offer({}, ['Bug', 'Docs', 'Urgent'], (name) => chips.innerHTML += `<b>${name}</b> `, null)"></div></div><i id=box></i>""",
        'And I select "Bug" from "Labels"\nAnd I select "Urgent" from "Labels"\nThen "Bug" is selected in "Labels"\nAnd I do not see "Docs"',
        "+=",
        "=",
    ),
    "a searchable select with no roles": Twins(
        POPUP
        + """<div>Owner</div><div class=x-select><div tabindex=0 style="cursor: pointer"><span id=owner></span><input id=box oninput="offer({},
        ['Ada', 'Grace'].filter((name) => name.startsWith(value)), (name) => { owner.textContent = name; value = ''; window.list?.remove() }, null)"></div></div>""",
        'And I select "Grace" from "Owner"\nThen "Grace" is selected in "Owner"',
        "owner.textContent = name;",
        "",
        "shows no choice",
    ),
    "radio buttons": Twins(
        "<fieldset><legend>Size</legend><label><input type=radio name=s>S</label><label><input type=radio name=s>L</label></fieldset>",
        'And I select "L" from "Size"\nThen "L" is selected in "Size"',
        "name=s>L",
        "name=s onclick='return false'>L",
        "no effect",
    ),
    "a date in segments": Twins(
        """<div role=group aria-label=Due>"""
        + ".".join(f"<span role=spinbutton tabindex=0 aria-label={part}>--</span>" for part in ("Day", "Month", "Year"))
        + """</div><script>for (const part of $$("[role=spinbutton]")) {
        part.onfocus = () => part.textContent = ""; part.onkeydown = (event) => part.textContent += event.key }</script>""",
        'And I fill in "Due" with "2030-03-05"\nThen the "Due" field is "05.03.2030"\nWhen I fill in "Due" with "6.4.2031"\nThen the "Due" field is "2031-04-06"',
        "+= event.key",
        "= '--'",
        "no effect",
    ),
    "a masked date": Twins(
        r"""<label>Due <input placeholder="DD/MM/YYYY" oninput="value = value.replace(/\D/g, '').replace(/(..)(..)(.)/, '$1/$2/$3')"></label>""",
        'And I fill in "Due" with "2030-03-15"\nThen the "Due" field is "15/03/2030"',
        "$1/$2",
        "$1/01",
    ),
    "a native date, as it shows": Twins(
        "<label>Due <input type=date onchange='say(value)'></label>",
        'And I fill in "Due" with "15 March 2030"\nThen I see "2030-03-15"',
        "say(value)",
        'value = ""',
        "no effect",
    ),
    "a date that is taken on leaving its field": Twins(
        """<label>Due <input onchange="value = new Date(Date.parse(value) - 0).toUTCString().slice(0, 16)"></label>""",
        'And I fill in "Due" with "2030-03-15"',
        "- 0",
        "- 1",
        'made "Thu, 14 Mar 2030" of "2030-03-15"',
    ),
    "a calendar": Twins(
        CALENDAR,
        'And I fill in "Due" with "2030-03-02"\nThen the "Due" field is "2/3/2030"',
        "+ by",
        "+ 0",
        "no calendar in it leads to",
    ),
    "a mask that puts the year first": Twins(
        r"""<label>Due <input oninput="value = value.replace(/\D/g, '').replace(/(....)(..)(.)/, '$1/$2/$3')"></label>""",
        'And I fill in "Due" with "2030-03-15"',
        "$1/$2",
        "$1/15",
        "no effect",
    ),
    "a calendar that does not follow the typing": Twins(
        CALENDAR.replace('readonly onclick="draw()"', 'placeholder=dd/mm/yyyy oninput="draw()"').replace(
            'pop.innerHTML = "" }', 'pop.innerHTML = ""; say(`Due on ${due.value}`) }'
        ),
        'And I fill in "Due" with "2030-02-20"\nThen I see "Due on 20/2/2030"',
        "${day}/",
        "${day - 1}/",
        'made "19/2/2030"',
    ),
    "a slider under its scale": Twins(
        """<div>Volume</div><div style="width: 300px; cursor: pointer"><div>0</div><div>100</div><div role=slider tabindex=0 aria-valuenow=30
        style="width: 20px; height: 20px" onkeydown="ariaValueNow = +ariaValueNow + ({ArrowRight: 5}[event.key] ?? 0)"></div></div>""",
        'And I set "Volume" to "45"',
        "ArrowRight: 5",
        "ArrowRight: 10",
        "it stops at",
    ),
    "a slider with a field for its value": Twins(
        """<p id=name>Volume</p><input type=range id=bar aria-labelledby=name oninput="figure.value = value">
        <input type=number id=figure aria-labelledby=name value=50 oninput="bar.value = value">""",
        'And I set "Volume" to "70"\nThen "Volume" is 70\nWhen I type "20" into "Volume"\nThen "Volume" is 20',
        "type=range",
        "type=range onchange='figure.value = value = 60'",
        "it stops at 60",
    ),
    "a switch that is drawn in its label": Twins(
        """<button id=knob role=switch aria-checked=false style="position: absolute; clip: rect(0, 0, 0, 0)"
        onclick="ariaChecked = true"></button><label for=knob>Alerts</label>""",
        'And I turn on "Alerts"\nThen "Alerts" is checked',
        "= true",
        "= false",
        "did not become checked",
    ),
    "a fraction": Twins(
        """<label>Weight <input onchange="value = Number(value).toFixed(2)"></label>""",
        'And I set "Weight" to "2.5"',
        "toFixed(2)",
        "toFixed(0)",
        'made "3" of "2.5"',
    ),
    "a negative number": Twins(
        """<label>Offset <input onchange="value = Number(value)"></label>""",
        'And I set "Offset" to "-5"',
        "Number",
        "Math.abs",
        'made "5" of "-5"',
    ),
    "a number that is redrawn after each key": Twins(
        """<label>Weight <input oninput="const typed = value; value = ''; setTimeout(() => value = typed, 8)"></label>""",
        'And I set "Weight" to "1234"',
        "= typed,",
        "= typed[0],",
        'made "1" of "1234"',
    ),
    "a slider": Twins(
        """<div style="width: 300px"><div role=slider aria-label=Volume tabindex=0 aria-valuenow=30 style="width: 20px; height: 20px"
        onkeydown="ariaValueNow = +ariaValueNow + ({ArrowRight: 5, ArrowLeft: -5}[event.key] ?? 0)"></div></div>""",
        'And I set "Volume" to "15"\nThen "Volume" is 15',
        "ArrowLeft: -5",
        "ArrowLeft: -10",
        "it stops at",
    ),
    "a slider with no role and no keys": Twins(
        """<div><div>Volume</div><div id=track class=slider style="width: 300px; height: 20px"
        onpointermove="if (event.buttons) level.textContent = Math.round((event.x - 8) / 3)">
        <div class=slider-thumb style="width: 20px; height: 20px"></div></div><div id=level>30</div></div>""",
        'And I set "Volume" to "73"\nThen I see "73"',
        "event.buttons",
        "false",
        "does not move",
    ),
    "a figure between a minus and a plus": Twins(
        """<div>Guests <button onclick="n.textContent--">−</button><span id=n>1</span><button onclick="n.textContent++">+</button></div>""",
        'And I set "Guests" to "4"\nThen I see "4"',
        "n.textContent++",
        "n.textContent = 2",
        "it stops at 2",
    ),
    "a formatted number": Twins(
        """<label>Budget <input oninput="value = '$' + Math.min(value.replace(/[$,]/g, ''), 9000).toLocaleString('en')"></label>""",
        'And I fill in "Budget" with "2500"',
        "9000",
        "1000",
        'made "$1,000" of "2500"',
    ),
    "a number that is taken on leaving its field": Twins(
        """<label>Guests <input type=number value=2 max=9 onchange="value = Math.min(value, max)"></label>""",
        'And I set "Guests" to "6"',
        "max=9",
        "max=4",
        'made "4" of "6"',
    ),
    "an editor": Twins(
        """<div contenteditable oninput="delete dataset.placeholder" data-placeholder="Write here" style="min-height: 40px"></div>""",
        'And I fill in "Write here" with "f(x)"\nThen the "Write here" field is "f(x)"',
        "contenteditable",
        "contenteditable onbeforeinput='return false'",
        "no effect",
    ),
    "an editor that replaces a labelled field, under a toolbar": Twins(
        """<form><div><label for=plain>Message</label><textarea id=plain hidden></textarea>
        <div class=toolbar><button type=button>Bold</button></div><div contenteditable style="min-height: 40px"></div></div></form>""",
        'And I fill in "Message" with "Hi"\nThen the "Message" field is "Hi"',
        "contenteditable",
        "contenteditable onbeforeinput='return false'",
        "no effect",
    ),
    "a board that scrolls both ways, and draws only what is near": Twins(
        """<div id=b style="width:300px;height:200px;overflow:auto"><div id=c style="position:relative;width:900px;height:600px"></div></div>
        <script>const notes = [[0, 0, 'One'], [0, 40, 'Two'], [0, 80, 'Six'], [450, 250, 'Fine']];
        (b.onscroll = () => c.innerHTML = notes.filter(([x, y]) => Math.abs(x - b.scrollLeft) < 300 && Math.abs(y - b.scrollTop) < 200)
        .map(([x, y, text]) => `<p style="position:absolute;margin:0;left:${x}px;top:${y}px">${text}</p>`).join(''))()</script>""",
        'Then I do not see "Overdue"',
        "Fine",
        "Overdue",
    ),
    "a grid's cell": Twins(
        """<table role=grid><tr><th>Name<th>Price<tr><td>Tea<td role=gridcell>3<tr><td>Rice<td role=gridcell></table><script>
        for (const cell of $$("[role=gridcell]")) cell.ondblclick = () => {
          cell.innerHTML = "<input>"; cell.firstChild.focus();
          cell.firstChild.onkeydown = ({key, target}) => { if (key === "Enter") cell.textContent = target.value } }</script>""",
        'And I set "Price" in the row with "Rice" to "9"\nThen I see "9" in the row with "Rice"',
        "= target.value",
        "= ''",
        "did not keep",
    ),
    "a file chooser": Twins(
        """<button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange() { say(this.files[0].name) }}).click()">Upload</button>""",
        'And I attach "test.feature" to "Upload"\nThen I see "test.feature"',
        ".click()",
        "",
        "opens no file chooser",
    ),
    "a drop zone": Twins(
        """<div ondragover="return false" ondrop="say(event.dataTransfer.files[0].name); return false">Drop files here</div>""",
        'And I attach "test.feature" to "Drop files here"\nThen I see "test.feature"',
        'ondragover="return false"',
        "",
        "takes no dropped file",
    ),
    "a tree": Twins(
        """<ul role=tree><li role=treeitem id=node aria-expanded=false><b class=arrow onclick="inner.hidden = !inner.hidden; node.ariaExpanded = !inner.hidden">▸</b>
        <span style="cursor: pointer">Fruit</span><ul role=group id=inner hidden><li role=treeitem><input type=checkbox aria-label=Select> <span>Pear</span></ul></ul>""",
        'And I expand "Fruit"\nAnd I expand "Fruit"\nAnd I check "Pear"\nThen "Fruit" is expanded\nAnd "Pear" is checked\nWhen I collapse "Fruit"\nThen I do not see "Pear"',
        "!inner.hidden;",
        "false;",
        "did not collapse",
    ),
    "a tree with no roles": Twins(
        """<div><span class=switcher onclick="inner.hidden = !inner.hidden">▸</span> <span style="cursor: pointer">Fruit</span></div>
        <div id=inner hidden>Pear</div>""",
        'And I expand "Fruit"\nThen I see "Pear"\nWhen I collapse "Fruit"\nThen I do not see "Pear"',
        "!inner.hidden",
        "true",
        "nothing changed",
    ),
    "a tree of list items that select on a tap": Twins(
        """<ul><li onclick="event.target.closest('.caret') || say('Picked')"><div><span class=caret onclick="inner.hidden = !inner.hidden">
        <svg width=16 height=16><title>Open or close</title></svg></span><span>Fruit</span></div><ul id=inner><li>Pear</ul></ul>""",
        'And I expand "Fruit"\nThen I see "Pear"\nWhen I collapse "Fruit"\nAnd I collapse "Fruit"\nThen I do not see "Pear"',
        "!inner.hidden",
        "true",
        "did not expand",
    ),
    "fields under headings": Twins(
        """<table><tr><th>Name<th>Price<th>Active<tr><td><input value=Tea>Tea<td><input oninput="say(`Price ${value}`)"><td><input type=checkbox></table>
        <style>.row {display: flex} .row > :first-child {width: 200px}</style><div class=row><p>Item</p><p>Quantity</p></div>
        <div class=row><p>In stock</p><input></div>""",
        'And I type "2" into "Quantity"\nAnd I check "Active" in the row with "Tea"\nAnd I type "5" into "Price"\nThen I see "Price 5"',
        "<th>Name<th>Price",
        "<th>Price<th>Name",
    ),
    "boxes that follow their names": Twins(
        """<p>Email <input type=checkbox onclick="say('By email')"> Post <input type=checkbox></p>""",
        'And I check "Email"\nThen I see "By email"',
        "Email <",
        "Fax <",
    ),
    "rows made of blocks": Twins(
        "<div>"
        + "".join(
            f"""<div class=dish><div>{name}</div><div><span onclick="say('Added {name}')">+</span></div></div>"""
            for name in ("Soup", "Salad", "Pie")
        )
        + "</div><div><div class=field><label>A <input></label></div><div class=field><label>B <input></label></div></div>",
        'And I tap "+" in the row with "Salad"\nThen I see "Added Salad"\nAnd I see 3 rows',
        "Added Salad",
        "Added Soup",
    ),
}


@pytest.fixture(scope="module")
def run(site, browser):
    return runner(site, browser)


@pytest.mark.parametrize("broken", [False, True], ids=["sound", "broken"])
@pytest.mark.parametrize("name", WIDGETS)
def test_a_widget(run, tmp_path, name, broken):
    check(run, tmp_path, WIDGETS[name], broken)


@pytest.mark.parametrize(("own_name", "status"), [("", "passed"), ("aria-label=Stock", "failed")])
def test_a_label_that_opens_a_menu_names_the_unnamed_field_under_it(run, tmp_path, own_name, status):
    html = f"<div><button style='width: 200px'>Price</button></div><input value=12 {own_name}>"
    assert run(tmp_path, html, 'Then the "Price" field still contains "12"', timeout=0.3).status == status


def test_a_field_never_takes_its_neighbours_label(run, tmp_path):
    html = "<input id=a><label for=a>Name</label><input oninput='say(1)'>"
    result = run(tmp_path, html, 'And I type "x" into the second "Name"', timeout=0.3)
    assert result.status == "failed"


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><th><label for=a>Code</label><td><input id=a><tr><th><label for=a>Again</label><td><input {}></table>",
        "<label for=a>Code</label><input id=a> <label for=a>Again</label><input id=a {}>",
        "<label for=a>Code</label><input id=a><label for=a class=error>Again</label><input><label>Again <input {}></label>",
    ],
)
def test_two_labels_that_are_tied_to_one_field_go_by_where_they_stand(run, tmp_path, html):
    steps = 'And I type "x" into "Code"\nAnd I type "y" into the last "Again"\nThen I see "x then y"'
    result = run(tmp_path, html.format("""oninput="say($$('input')[0].value + ' then ' + value)" """), steps)
    assert result.status == "passed", result.message


def test_a_date_is_another_only_if_no_reading_of_it_fits():
    same = ["4/3/2030", "03/04/2030", "2030/03/04", "March 4th, 2030", "Mon Mar 04 2030", "4 mars 2030", "4/3/30", ""]
    others = ["2030-04-03", "3 April 2030", "5.3.2030", "March 4, 2031"]
    assert [shown for shown in same + others if is_another_date(shown, "2030-03-04")] == others
