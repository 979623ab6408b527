"""Import this in a behave steps file, and every step that gherkin2ltl understands is defined."""

from gherkin2ltl_runner.behave_run import join

join()
