"""The manual's examples run, and its lists match the product."""

import re
import shlex

import pytest

from gherkin2ltl.language.printing.by_step import parts_by_step
from gherkin2ltl_runner.settings import KEYS
from tests.helpers import ROOT, command, compiled, verdicts, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


@pytest.mark.parametrize("name", ["tutorial.md", "exploring.md"])
def test_a_pages_commands_print_what_it_says(tmp_path, name):
    text = (ROOT / "docs" / name).read_text("utf-8")
    found = re.findall(r"(?s)(?:`(features/\w+\.feature)`:\n\n)?```(gherkin|console)\n(.*?)```", text)
    calls = 0
    for file, language, block in found:
        if language == "gherkin":
            write(tmp_path / file, block)
        for line, *printed in (call.splitlines() for call in block.split("$ ")[1:] if language == "console"):
            program, *arguments = shlex.split(line)
            done, calls = command(tmp_path, *arguments, program=program), calls + 1
            assert all(words in done.output for words in printed), done.output
            assert done.returncode == exit_code_of(printed), done.output
    assert calls == len(re.findall(r"(?m)^\$ ", text)) > 0


def exit_code_of(printed):
    """Tell from the output that a page shows how the command must end."""
    text = "\n".join(printed)
    return 2 if re.search(r"error: |not understood", text) else 1 if re.search(r"(?<!0 )\bfailed\b", text) else 0


@pytest.mark.parametrize("page", ["README.md", "docs/writing.md", "docs/formulas.md"])
def test_a_pages_first_feature_passes_on_the_sample(tmp_path, page):
    first, *definitions = blocks(ROOT / page, "gherkin")
    write(tmp_path / "steps/words.steps", "".join(definitions))
    [result] = verdicts(compiled(write(tmp_path / "a.feature", first)), tmp_path, "sample:notes")
    assert result.status == "passed", result.message
    if page == "README.md":
        assert "\n".join(part.formula for part in parts_by_step(result.scenario)) in (ROOT / page).read_text("utf-8")


def test_the_other_examples_compile_and_run(tmp_path):
    programs = [block for page in PAGES for block in blocks(page, "python")]
    assert programs
    for block in programs:
        exec(block, {})
    assert compiled(write(tmp_path / "a.feature", blocks(ROOT / "docs/web.md", "gherkin")[0]))
    recording = write(tmp_path / "a.json", blocks(ROOT / "docs/android.md", "json")[0])
    scenarios = compiled(write(tmp_path / "a.feature", 'Feature: F\nScenario: S\nThen I can find "Version 1"'))
    assert verdicts(scenarios, tmp_path, str(recording))[0].status == "passed"


def test_the_phrases_settings_and_links_are_up_to_date(tmp_path):
    assert command(tmp_path, "phrases", "--markdown").stdout.strip() in (ROOT / "docs/phrases.md").read_text("utf-8")
    assert [
        key for key in KEYS if f"`{key.replace('_', '-')}`" not in (ROOT / "docs/settings.md").read_text("utf-8")
    ] == []
    prose = {page: re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8")) for page in PAGES}
    links = [page.parent / link for page, text in prose.items() for link in re.findall(r"\]\(([^)#]+)", text)]
    assert links
    assert [link for link in links if not link.exists()] == []
