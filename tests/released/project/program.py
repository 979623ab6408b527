"""A user's program, written against the first release."""

import gherkin2ltl
from gherkin2ltl import Formula, FormulaError, Gherkin2LtlError, Monitor, Verdict, parse_formula

formula = parse_formula("G(p -> F{0,10}[0,2s] q)")
assert isinstance(formula, Formula) and parse_formula(str(formula)) == formula
monitor = Monitor(formula)
assert monitor.step({"p"}, time=0.5, sent=0.0) == Verdict.PENDING and not monitor.finish()
assert monitor.step(["q"], 1.0) == Verdict.PENDING and monitor.finish()
assert monitor.step(atoms={"p"}, time=9.0, sent=2.0) == Verdict.FALSE
try:
    parse_formula("p U")
except FormulaError as error:
    assert isinstance(error, Gherkin2LtlError) and (error.line, error.column) == (1, 4)
print(*sorted(gherkin2ltl.__all__))
