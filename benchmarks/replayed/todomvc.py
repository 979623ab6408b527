"""Takes the steps of todomvc.feature."""

from playwright.sync_api import expect


def new_todo(page):
    return page.get_by_placeholder("What needs to be done?")


def add(page, *todos):
    for todo in todos:
        new_todo(page).fill(todo)
        page.keyboard.press("Enter")


def a_todo_is_added(page):
    add(page, "Milk", "Eggs")
    expect(page.get_by_text("Eggs")).to_be_visible()
    expect(page.get_by_text("2 items left")).to_be_visible()


def a_filter_hides_a_todo(page):
    add(page, "Milk")
    page.get_by_role("link", name="Completed").click()
    expect(page.get_by_text("Milk")).to_be_hidden()


def a_draft_survives_a_change_of_filter(page):
    add(page, "Milk")
    new_todo(page).fill("draft")
    page.get_by_role("link", name="Active").click()
    expect(new_todo(page)).to_have_value("draft")


def an_emptied_todo_is_removed(page):
    add(page, "Milk", "Eggs")
    page.get_by_text("Milk").dblclick()
    page.locator(":focus").clear()
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 item left")).to_be_visible()


def a_todo_is_deleted(page):
    add(page, "Milk")
    row = page.get_by_role("listitem").filter(has_text="Milk")
    row.hover()
    row.get_by_role("button").click()
    expect(page.get_by_text("Milk")).to_be_hidden()
