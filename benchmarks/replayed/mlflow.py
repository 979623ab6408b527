"""Takes the steps of mlflow.feature."""

from playwright.sync_api import expect


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_experiments(page):
    link(page, "Experiments").click()
    expect(page.get_by_placeholder("Search experiments")).to_be_visible()  # the home page has the same table


def name_an_experiment(page, name):
    link(page, "Experiments").click()
    button(page, "Create").click()
    page.get_by_label("Experiment Name").fill(name)


def an_experiment_is_created(page, name):
    name_an_experiment(page, name)
    button(page.get_by_role("dialog"), "Create").click()
    expect(link(page, name).first).to_be_visible()


def an_experiment_is_deleted(page, name, other):
    open_experiments(page)
    page.get_by_role("row", name=name).get_by_role("checkbox").check()
    button(page, "Delete").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_text(name, exact=True)).to_have_count(0)
    expect(link(page, other)).to_be_visible()


def a_model_is_registered(page, name):
    button(page, "Model training").click()
    link(page, "Model registry").click()
    button(page, "Try it now").click()
    button(page, "Create Model").click()
    page.get_by_label("Model name").fill(name)
    button(page.get_by_role("dialog"), "Create").click()
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def searching_narrows_the_experiments(page, words, name, other):
    link(page, "Experiments").click()
    page.get_by_placeholder("Search experiments").fill(words)
    page.keyboard.press("Enter")
    expect(link(page, other)).to_be_hidden()
    expect(link(page, name)).to_be_visible()


def a_taken_name_is_refused(page, name):
    name_an_experiment(page, name)
    expect(page.get_by_text("already exists")).to_be_visible()


def a_run_shows_its_figures(page, experiment, run, figure, value):
    button(page, "Model training").click()
    link(page, experiment).click()
    link(page, run).click()
    expect(page.get_by_role("row", name=figure)).to_contain_text(value)
