BIN := $(CURDIR)/.venv/bin
UV_INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt
NODE_TOOLS := todomvc@0.1.1 appium@3.9.0 appium-uiautomator2-driver@8.7.0 axe-core@4.11.0 @cucumber/messages@34.2.1
SCRIPT_TOOLS := typescript@5.9.3 oxlint@1.99.0
LOWEST_VENV := .tools/lowest-venv
# Between them, these use every direct dependency.
LOWEST_TESTS := tests/test_dependencies.py tests/language/lint/test_problems.py tests/search/test_forms.py \
	tests/assist/test_client.py tests/studio/test_studio_server.py tests/drivers/android/test_appium.py \
	tests/under_behave/test_lost_lines.py tests/released
SCRIPT := runner/gherkin2ltl_runner/drivers/web/script
export PATH := $(BIN):$(PATH)
# Container images often set this, and the tests start the program hundreds of times.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-long lint browser test-oracles test-model test-firefox test-lowest bench bench-quick constraints

demo: .venv/installed  ## compile a scenario, and run all of features/ on the simulated device
	@mkdir -p .gherkin2ltl
	@gherkin2ltl compile features/notes.feature:8
	@gherkin2ltl run features/notes.feature:8
	@printf '\nRunning all of features/ on the simulated device...\n'
	@gherkin2ltl run --report .gherkin2ltl/report.html > .gherkin2ltl/demo.log 2>&1 || { cat .gherkin2ltl/demo.log; exit 1; }
	@tail -n 2 .gherkin2ltl/demo.log
	@echo "Now try: .venv/bin/gherkin2ltl studio"

test: lint browser .tools/node/installed
	pytest --numprocesses 3 --dist loadfile

test-long: .venv/dev-installed browser .tools/node/installed  ## exports and two devices under Appium, and other long tests
	pytest -m long

lint: .venv/dev-installed .tools/script/installed
	ruff check .
	ruff format --check .
	mypy
	lint-imports
	.tools/script/node_modules/.bin/oxlint --deny-warnings $(SCRIPT)
	.tools/script/node_modules/.bin/tsc --project $(SCRIPT)/jsconfig.json

test-oracles: .venv/dev-installed .tools/oracles  ## Spot checks the monitor; actionlint checks the starter workflows
	pytest -m oracle

test-model: .venv/dev-installed browser .tools/llama  ## every use of a language model, against a real one
	$(UV_INSTALL) --group model-server
	pytest -m model --capture=no

# Mozilla's own build needs an older Playwright than the pinned one, and so an environment of its own.
test-firefox: .venv/installed .tools/node/installed .tools/firefox  ## the driver contract and TodoMVC, on a real Firefox
	uv venv --quiet --allow-existing --python $(BIN)/python .tools/firefox-venv
	grep -v '^playwright' constraints.txt | uv pip install --quiet --python .tools/firefox-venv --constraints - \
		--editable . playwright==1.60.0 pytest hypothesis
	TEST_FIREFOX=$(CURDIR)/.tools/firefox/bin/FirefoxApp/firefox .tools/firefox-venv/bin/pytest \
		tests/drivers/test_contract.py tests/drivers/web/test_real_apps.py -k 'a_browser or backbone or bugs or draft'

test-lowest: .venv/installed browser .tools/node/installed  ## the lower bounds in pyproject.toml, in an environment of their own
	uv venv --quiet --clear --python $(BIN)/python $(LOWEST_VENV)
	uv pip install --quiet --python $(LOWEST_VENV) --resolution lowest-direct --editable '.[model,studio]'
	uv pip install --quiet --python $(LOWEST_VENV) pytest hypothesis
	$(LOWEST_VENV)/bin/pytest $(or $(TESTS),$(LOWEST_TESTS))

bench: .venv/dev-installed browser .tools/node/installed  ## RECORDINGS=folder adds that folder's recordings
	$(UV_INSTALL) --group bench
	for name in faults monitor compiling search choosing journeys replay large_pages appium_calls forms summaries exploring reducing first_suite proving workers front_ends keystrokes stress steadiness memory studio; do \
		python -m benchmarks.$$name || exit; done
	$(if $(RECORDINGS),python -m benchmarks.recordings $(RECORDINGS))
	$(if $(SCREENS),python -m benchmarks.screens $(SCREENS))

bench-quick: .venv/dev-installed browser .tools/node/installed  ## the search's main figures
	$(UV_INSTALL) --group bench
	python -m benchmarks.quick $(RECORDINGS)

constraints: .venv/installed  ## pin the newest versions
	uv pip compile pyproject.toml --all-extras --group dev --group bench --group model-server \
		--no-header --no-annotate --quiet --output-file constraints.txt

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || python3 -m venv .venv
	test -x $(BIN)/uv || $(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(UV_INSTALL) --editable '.[studio]'
	touch $@

.venv/dev-installed: .venv/installed
	$(UV_INSTALL) --editable '.[lsp,mcp,model,studio]' --group dev
	touch $@

browser:
	@command -v chromium || command -v chromium-browser || command -v google-chrome || \
		test -d "/Applications/Google Chrome.app" || { \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && $$sudo apt-get install -y -qq chromium chromium-headless-shell fonts-dejavu-core; }

.tools/node/installed: Makefile
	mkdir -p .tools/node
	npm install --prefix .tools/node --ignore-scripts --no-audit --no-fund --save-exact $(NODE_TOOLS)
	touch $@

.tools/script/installed: Makefile
	mkdir -p .tools/script
	npm install --prefix .tools/script --ignore-scripts --no-audit --no-fund --save-exact $(SCRIPT_TOOLS)
	touch $@

.tools/oracles:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --channel conda-forge spot actionlint

.tools/firefox:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --channel conda-forge firefox

.tools/llama:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --channel conda-forge 'llama.cpp=*=cpu*'
