"""Compiles Gherkin to finite-trace LTL. These names are the public API; the rest may change."""

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.logic.formula import Formula
from gherkin2ltl.logic.monitor import Monitor, Verdict
from gherkin2ltl.logic.parsing import FormulaError, parse_formula

__all__ = ["Formula", "FormulaError", "Gherkin2LtlError", "Monitor", "Verdict", "parse_formula"]
