"""How scenarios run under behave."""
