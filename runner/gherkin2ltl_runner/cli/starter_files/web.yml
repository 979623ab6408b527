name: Features in a browser
on: [push, pull_request]

jobs:
  features:
    runs-on: ubuntu-latest # it has Chrome
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # Set this repository variable to gherkin2ltl's git URL (git+https://…) or to a wheel's path.
      - run: pip install "${GHERKIN2LTL:?set the repository variable GHERKIN2LTL}"
        env:
          GHERKIN2LTL: ${{ vars.GHERKIN2LTL }}
      - run: gherkin2ltl check
      # Start your app here, in the background, at the address in pyproject.toml.
      - run: behave -D report=report.html -D junit=junit.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: web-report
          path: |
            report.html
            junit.xml
