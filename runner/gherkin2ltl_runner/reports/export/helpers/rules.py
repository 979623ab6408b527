"""The rules by which gherkin2ltl itself matches words and addresses."""

# An export holds the definitions of these in place of the imports: see ../vendoring.py.
from gherkin2ltl_runner.drivers.android.capabilities import is_emulator as is_emulator
from gherkin2ltl_runner.drivers.web.browser import find_chromium as find_chromium
from gherkin2ltl_runner.gui.model.effects import blank_ids as blank_ids
from gherkin2ltl_runner.gui.model.origins import origin_of as origin_of
from gherkin2ltl_runner.gui.model.origins import own_origins as own_origins
from gherkin2ltl_runner.gui.text.matching import is_url as is_url
from gherkin2ltl_runner.gui.text.negation import affirms as affirms
