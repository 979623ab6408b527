from gherkin2ltl_runner import ScreenView, observation


@observation("there are <count> texts or more")
def enough(screen: ScreenView, count):
    return len(screen.texts) >= int(count) and screen.sees("Version") and screen.value("Nothing") is None
