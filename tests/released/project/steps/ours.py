import gherkin2ltl_runner.behave_steps  # noqa: F401
