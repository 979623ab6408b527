"""Takes the steps of shop.feature."""

from playwright.sync_api import expect


def add_a_teapot(page):
    page.get_by_role("article").filter(has_text="Teapot").get_by_role("button", name="Add to basket").click()


def open_the_basket(page):
    add_a_teapot(page)
    page.get_by_role("link", name="View basket").first.click()
    page.wait_for_load_state()  # its scripts serve the links


def search_finds_a_product(page):
    page.get_by_placeholder("Search").fill("mug")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Found 2 results")).to_be_visible()
    expect(page.get_by_text("Blue Mug")).to_be_visible()


def a_product_is_added(page):
    add_a_teapot(page)
    expect(page.get_by_text("Teapot has been added to your basket")).to_be_visible()


def a_quantity_is_updated(page):
    open_the_basket(page)
    page.locator("[name$=quantity]").fill("3")
    page.get_by_role("button", name="Update").click()
    expect(page.get_by_role("row", name="Order total")).to_contain_text("£60.00")


def a_product_is_removed(page):
    open_the_basket(page)
    page.get_by_role("link", name="Remove").click()
    expect(page.get_by_text("Your basket is empty").first).to_be_visible()


def a_voucher_is_used(page):
    open_the_basket(page)
    page.get_by_text("I have a voucher code").click()
    page.locator("[name=code]").fill("SAVE10")
    page.get_by_role("button", name="Add voucher").click()
    expect(page.get_by_role("row", name="Order total")).to_contain_text("£18.00")
