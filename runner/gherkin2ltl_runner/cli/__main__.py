from gherkin2ltl_runner.cli import main

main()
