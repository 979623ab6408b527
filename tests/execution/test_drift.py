"""A pass tests what its witness did: the same writes, on the same page."""

import json

import pytest

from tests.execution.pages import GO, graphql, page, runner


@pytest.fixture(scope="module")
def run(site, browser):
    return runner(site, browser)


def test_a_write_that_has_gone_is_doubted_until_the_witness_is_updated(run, tmp_path):
    saves, forgets, steps = page("post(200); say('Done')"), page("say('Done')"), f'{GO}Then I see "Done"'
    assert [run(tmp_path, saves, steps, frozen=frozen).status for frozen in (False, True)] == ["passed"] * 2
    for settings in ({}, {}, {"frozen": True, "update_witnesses": True}):
        result = run(tmp_path, forgets, steps, **settings)
        assert (result.reason, "it sent POST /api/*/x" in result.message) == ("write-gone", True)
    assert [run(tmp_path, forgets, steps, update_witnesses=update).status for update in (True, False)] == ["passed"] * 2


@pytest.mark.parametrize(("address", "reason"), [("/api/200/x", None), ("/api/200/seen", "write-gone")])
def test_only_the_same_write_by_another_step_makes_up_for_one(run, tmp_path, address, reason):
    steps = f'{GO}And I tap "About"\nThen I see "Version 2"'
    assert run(tmp_path, page("post(200)"), steps).status == "passed"
    later = f"<script>onclick = ({{target}}) => target != b && fetch('{address}', {{method: 'POST'}})</script>"
    assert run(tmp_path, page("", later), steps).reason == reason


@pytest.mark.parametrize(
    ("write", "beside", "name"),
    [
        ("post(200);", "fetch('/api/200/track', {method: 'POST'});", "/api/*/x"),
        (graphql("mutation Add"), graphql("query List"), "mutation Add"),
    ],
    ids=["analytics", "a query to the same address"],
)
def test_a_request_that_always_went_beside_a_write_does_not_make_up_for_it(run, tmp_path, write, beside, name):
    def reason(script, **settings):
        return run(tmp_path, page(f"{script} say('Done')"), f'{GO}Then I see "Done"', **settings).reason

    assert (reason(write + beside), reason(beside)) == (None, "write-gone")
    assert reason(beside, ignore=[name], frozen=True) is None
    assert reason(f"{beside} fetch('/api/200/renamed', {{method: 'PUT'}});") is None


def test_a_link_that_leads_to_another_record_moves_the_test(run, tmp_path):
    def reason(heading):
        html = f"""<a href=#/projects/1>Apollo</a><main id=m></main>
        <script>onhashchange = () => m.innerHTML = '<h1>{heading}</h1>{ARCHIVE}'</script>"""
        return run(tmp_path, html, 'When I tap "Archive"\nThen I see "Archived"', timeout=0.2).reason

    assert [reason(each) for each in ("Apollo", "Project Apollo", "Gemini")] == [None, None, "test-moved"]


ARCHIVE = "<button onclick=this.outerText=`Archived`>Archive</button>"


def archives(projects=False, messages=True, link="Messages"):
    return f"""<nav><a href=#one>Projects</a> <a href=#two>{link}</a></nav><main id=m></main><script>(onhashchange = () =>
    m.innerHTML = {{'#one': '<h1>Projects</h1>{ARCHIVE * projects}', '#two': '<h1>Messages</h1>{ARCHIVE * messages}'}}[location.hash]
    ?? '<h1>Home</h1>')()</script>"""


@pytest.mark.parametrize("has_pages", [True, False], ids=["stored now", "stored by the first release"])
def test_a_repair_may_mend_the_way_but_not_move_the_test(run, tmp_path, has_pages):
    def reason(html, **settings):
        return run(tmp_path, html, 'When I tap "Archive"\nThen I see "Archived"', timeout=0.2, **settings).reason

    assert (reason(archives(link="Inbox")), reason(archives())) == (None, None)
    [path] = (tmp_path / "witnesses").iterdir()
    if not has_pages:
        path.write_text(
            json.dumps({key: value for key, value in json.loads(path.read_text()).items() if key != "pages"})
        )
    stored, moved = path.read_text(), archives(projects=True, messages=False)
    assert (reason(moved), path.read_text()) == ("test-moved", stored)
    assert (reason(moved, update_witnesses=True), reason(moved, frozen=True)) == (None, None)


def test_a_replay_goes_on_to_its_own_page_and_is_doubted_on_another(run, tmp_path):
    def replayed(html):
        return run(tmp_path, html, 'When I tap "Archive"\nThen I see "Archived"', timeout=0.2)

    assert replayed(archives()).status == "passed"
    also_at_home = archives().replace("<h1>Home</h1>", f"<h1>Home</h1>{ARCHIVE}")
    assert replayed(also_at_home).last.screen.heading == "Messages"
    assert replayed(also_at_home.replace("Messages</a>", "</a>")).reason == "test-moved"
    assert replayed(archives(projects=True).replace("href=#two", "href=#one")).reason == "test-moved"
    assert replayed(archives().replace("<h1>Messages", "<h1>Post")).status == "passed"
