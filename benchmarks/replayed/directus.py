"""Takes the steps of directus.feature. Its icons are named by ligatures, and its labels are tied to no field."""

from playwright.sync_api import expect


def input_of(page, label):
    return page.locator(".field", has=page.get_by_text(label, exact=True)).locator("input")


def open_record(page, name):
    page.get_by_role("cell", name=name).click()


def a_price_is_changed(page, title, price):
    page.get_by_role("link", name="Books").click()
    open_record(page, title)
    expect(input_of(page, "Title")).to_have_value(title)  # the form comes before its values
    input_of(page, "Price").fill(price)
    page.get_by_role("button", name="check", exact=True).click()
    expect(page.get_by_role("row", name=title)).to_contain_text(price)


def a_folder_is_created(page, name):
    page.get_by_role("link", name="folder").click()
    page.get_by_role("button", name="create_new_folder").click()
    page.get_by_placeholder("Folder Name").fill(name)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def a_comment_is_left(page, author, words):
    open_record(page, author)
    page.get_by_role("button", name="Comments").click()
    page.get_by_placeholder("Leave a comment").click()
    page.keyboard.insert_text(words)
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Admin User")).to_be_visible()
    expect(page.get_by_text(words)).to_be_visible()


def a_profile_shows_its_address(page, name, address):
    page.get_by_role("link", name="people_alt").click()
    page.get_by_text(name).first.click()
    expect(input_of(page, "Email")).to_have_value(address)


def a_record_shows_its_fields(page, collection, record, field, value):
    page.get_by_role("link", name=collection).click()
    open_record(page, record)
    expect(input_of(page, field)).to_have_value(value)


def another_list_is_opened(page, collection, record):
    page.get_by_role("link", name=collection).click()
    expect(page.get_by_text(record)).to_be_visible()
    expect(page.get_by_text("Jules Verne")).to_be_hidden()
