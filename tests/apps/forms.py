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
# Written once the filler was finished. docs/benchmarks.md gives their first score.
LATER_FORMS = {
    "table booking": page(
        "inline",
        ("Name for the booking", TEXT, *NEEDED),
        ("Guests", NUMBER, "v >= 2 && v <= 8", "We seat parties of 2 to 8"),
        ("Day", DATE, "new Date(v) > new Date()", "Please pick a date in the future"),
        ("Time", '<input type="time">', *NEEDED),
        button="Reserve",
    ),
    "job application": page(
        "summary",
        ("Full name", TEXT, "v.includes(' ')", "Give your first and last name"),
        ("Portfolio", '<input type="url">', "v.startsWith('https://')", "Portfolio must begin with https://"),
        ("Years of experience", NUMBER, "v !== '' && v >= 0 && v < 50", "Years of experience must be under 50"),
        ("Cover letter", AREA, "v.length > 200", "Cover letter is too short (minimum is 201 characters)"),
        button="Apply",
    ),
    "change of email": page(
        "alert",
        ("New email address", EMAIL, *IS_EMAIL),
        ("Confirm email address", EMAIL, "v === f[0]", "The two addresses differ"),
        button="Update",
    ),
    "loan": page(
        "inline",
        ("Amount", TEXT, "v >= 1000", "The minimum amount is £1,000", "v <= 25000", "The maximum amount is £25,000"),
        ("Term", select("12 months", "24 months"), *NEEDED),
        ("Deposit", TEXT, "v !== '' && +v < +f[0]", "Deposit must be less than the amount"),
        button="Get a quote",
    ),
    "PIN": page(
        "inline",
        ("Choose a PIN", PASSWORD, r"/^\d{6}$/.test(v)", "Your PIN should be 6 digits long"),
        ("Type it again", PASSWORD, "v === f[0]", "PINs don't match"),
        button="Continue",
    ),
    "corporate password": page(
        "summary",
        ("User ID", TEXT, r"/^\w+$/.test(v)", "User ID can only contain letters, numbers and underscores"),
        (
            "New password",
            PASSWORD,
            r"/[A-Z]/.test(v) && /\d/.test(v) && /[^\w\s]/.test(v)",
            "New password needs an uppercase letter, a number and a special character",
            "v.length >= 16",
            "New password must be 16 characters or longer",
        ),
        button="Create account",
    ),
    "product": page(
        "inline",
        ("SKU", r'<input required pattern="[A-Z]{2}[0-9]{6}" title="Two capitals and six digits">'),
        ("Price", '<input type="number" required min="0.5" max="9.99" step="0.01">'),
        ("Summary", '<input required maxlength="12">'),
        ("Category", select("Books", "Toys"), *NEEDED),
        button="Add product",
    ),
    "adult": page(
        "inline",
        ("Birthday", DATE, "Date.now() - new Date(v) > 18 * 365.25 * 864e5", "You must be 18 or older"),
        ("I have read the privacy notice", BOX, "v", "Tick the box to go on"),
        button="Join",
    ),
    "blog post": page(
        "alert",
        ("Headline", TEXT, "v && v.length <= 15", "Headline cannot be longer than 15 characters"),
        ("Slug", TEXT, "/^[a-z0-9-]+$/.test(v)", "Slug may not contain spaces or capital letters"),
        ("Body", AREA, *NEEDED),
        button="Save draft",
    ),
    "discount": page(
        "inline",
        ("Percent off", NUMBER, "v > 0 && v <= 15", "Enter a value from 1 to 15"),
        ("Valid from", DATE, *NEEDED),
        ("Valid until", DATE, "v && v >= f[1]", "Cannot be earlier than Valid from"),
        button="Create",
    ),
    "vehicle": page(
        "summary",
        ("Make", TEXT, "v", "Make can't be blank"),
        ("Year", TEXT, "v >= 1990 && v <= 2010", "Year must be in the range 1990-2010"),
        ("Mileage", TEXT, r"/^\d+$/.test(v)", "Mileage is not a whole number"),
        button="Next",
    ),
    "survey": page(
        "inline",
        ("Rating", "".join(f"<input type=radio name=r aria-label={n}>" for n in range(1, 6)), *NEEDED),
        ("What could be better?", AREA, "v.split(' ').length >= 25", "Tell us in at least 25 words"),
        button="Finish",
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
