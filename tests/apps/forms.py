"""Varied forms, as pages. Each shows "All done" once it is accepted.

A field is its label, its control, and then pairs of a JavaScript test (of `v`, its value, and `f`, all values) and the
message for when that fails. A form shows its messages inline, as a summary, or one at a time in an alert.
"""

import json

TEXT, NUMBER, DATE, EMAIL, PASSWORD = (
    f'<input type="{kind}">' for kind in ("text", "number", "date", "email", "password")
)
AREA, BOX = "<textarea></textarea>", '<input type="checkbox">'
NEEDED = ("v", "This field is required")
IS_EMAIL = (r"/^\S+@\S+\.\S+$/.test(v)", "Enter a valid email address")


def select(*options):
    return '<select><option value="">Please choose…' + "".join(f"<option>{option}" for option in options) + "</select>"


def page(style, *fields, button="Submit"):
    rows = "".join(f"<div><label>{label} {control}</label><p class=error></p></div>" for label, control, *_ in fields)
    rules = [
        [[f"return {test}", message] for test, message in zip(checks[::2], checks[1::2], strict=True)]
        for _, _, *checks in fields
    ]
    return f"""<!doctype html><meta charset="utf-8"><h1>Form</h1><form><ul id=summary></ul>{rows}<button>{button}</button></form><script>
    document.forms[0].onsubmit = (event) => {{
      event.preventDefault();
      const f = [...event.target.querySelectorAll("div")].map((row) => [...row.querySelectorAll("input, select, textarea")])
        .map((all) => ["checkbox", "radio"].includes(all[0].type) ? all.some((each) => each.checked) : all[0].value);
      const errors = {json.dumps(rules)}.map((checks, n) => checks.find(([test]) => !Function("v", "f", test)(f[n], f))?.[1] ?? "");
      if (!errors.some(Boolean)) document.body.innerHTML = "<h1>All done</h1>";
      else if ("{style}" === "alert") alert(errors.find(Boolean));
      else if ("{style}" === "summary") summary.innerHTML = errors.filter(Boolean).map((text) => `<li>${{text}}`).join("");
      else document.querySelectorAll(".error").forEach((place, n) => place.textContent = errors[n]);
    }};</script>"""


# The filler was tuned on these.
FORMS = {
    "sign-up": page(
        "inline",
        ("Email", TEXT, *IS_EMAIL),
        ("Password", PASSWORD, "v.length >= 20", "Use at least 20 characters"),
        ("Repeat password", PASSWORD, "v === f[1]", "Passwords do not match"),
    ),
    "age": page("inline", ("Name", TEXT, *NEEDED), ("Age", TEXT, "v >= 65 && v <= 99", "Must be between 65 and 99")),
    "attributes": page(
        "inline",
        ("Seats", '<input type="number" required min="12" max="40" step="4">'),
        ("Title", '<input required minlength="30">'),
    ),
    "pattern": page("inline", ("Plate", r'<input required pattern="[A-Z]{3}-\d{4}">')),
    "trip": page(
        "inline",
        ("Start date", DATE, *NEEDED),
        ("End date", DATE, "new Date(v) - new Date(f[0]) > 0", "Must be after the start date"),
    ),
    "consent": page(
        "summary",
        ("Nickname", TEXT, "v", "Nickname is required"),
        ("I agree to the terms", BOX, "v", "You must agree to the terms"),
    ),
    "choices": page(
        "inline",
        ("Country", select("Chile", "Kenya"), *NEEDED),
        ("Plan", "<input type=radio name=p aria-label=Basic><input type=radio name=p aria-label=Pro>", *NEEDED),
    ),
    "review": page("inline", ("Review", AREA, "v.length >= 120", "Please write at least 120 characters")),
    "short name": page(
        "alert",
        ("Username", TEXT, "/^[a-z]{3,5}$/.test(v)", "Username must be 3 to 5 characters, lowercase letters only"),
    ),
    "strong password": page(
        "inline",
        (
            "Password",
            PASSWORD,
            r"/(.*\d){4}/.test(v)",
            "Must contain at least 4 digits",
            "v.length <= 10",
            "No more than 10 characters",
        ),
    ),
    "range": page(
        "summary",
        ("Lowest price", NUMBER, "v >= 500", "Lowest price must be at least $500"),
        ("Highest price", NUMBER, "+v > +f[0]", "Highest price must be greater than the lowest price"),
    ),
    "example": page("inline", ("Reference", TEXT, r"/^INV-\d{5}$/.test(v)", "Use the format INV-00000")),
    "address": page(
        "inline",
        ("Street", TEXT, *NEEDED),
        ("ZIP code", TEXT, r"/^\d{5}$/.test(v)", "Must be 5 digits"),
        ("Phone", '<input type="tel">', r"/^\d{10}$/.test(v)", "Must be 10 digits"),
    ),
    "layout": page("inline", ("Date of birth", TEXT, r"/^\d\d\/\d\d\/\d{4}$/.test(v)", "Enter a date as DD/MM/YYYY")),
    "multiple": page(
        "alert", ("Quantity", NUMBER, "v > 0 && v % 25 === 0", "Quantity must be a positive multiple of 25")
    ),
    "taken": page("inline", ("Username", TEXT, "v && (window.first ??= v) !== v", "That name is already taken")),
    "prefix": page(
        "inline",
        (
            "Voucher",
            TEXT,
            "v.startsWith('GIFT')",
            "Must start with GIFT",
            "v.length === 8",
            "Must be exactly 8 characters",
        ),
    ),
    "card": page(
        "inline",
        ("Card number", TEXT, r"/^4242\d{12}$/.test(v)", "Invalid card"),
        ("Expiry", TEXT, r"/^\d\d\/\d\d$/.test(v)", "Invalid"),
        ("CVC", TEXT, r"/^\d{3}$/.test(v)", "Invalid"),
        button="Save",
    ),
}
CONTRADICTORY = page("inline", ("Level", NUMBER, "v >= 50", "Must be at least 50", "v <= 10", "Must be at most 10"))
# No rule can read these; they call for knowledge of the world.
FOR_A_MODEL = {
    "colour": page("inline", ("Brand colour", TEXT, "/^#[0-9a-f]{6}$/i.test(v)", "Must be a hexadecimal colour")),
    "currency": page(
        "inline", ("Currency", TEXT, "['USD', 'EUR', 'GBP'].includes(v)", "Not a known ISO currency code")
    ),
    "weekday": page(
        "inline", ("Delivery day", TEXT, "/^(mon|tues|wednes|thurs|fri)day$/i.test(v)", "Must be a weekday's name")
    ),
    "address": page("inline", ("Server", TEXT, r"/^\d+(\.\d+){3}$/.test(v)", "Not an IPv4 address")),
    "zone": page("inline", ("Zone", TEXT, r"/^(UTC|[A-Z]\w+\/\w+)$/.test(v)", "Not a known IANA time zone")),
}
