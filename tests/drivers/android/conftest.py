import pytest

from gherkin2ltl_runner.drivers import open_driver
from gherkin2ltl_runner.settings import Settings
from tests.drivers.android.stack import CAPABILITIES
from tests.helpers import compiled, feature, verdicts


@pytest.fixture(scope="module")
def drivers(appium):
    """One session at a time, kept for as long as the app stays the same."""
    held = {}

    def driver_for(package, **capabilities):
        key = (package, str(capabilities))
        if key not in held:
            for old in list(held):
                held.pop(old).close()
            held[key] = open_driver(
                Settings(app=f"android:{package}", server=appium.url, capability=CAPABILITIES | capabilities)
            )
        return held[key]

    yield driver_for
    for driver in held.values():
        driver.close()


@pytest.fixture
def on(appium, drivers, tmp_path):
    def on(sample, what, capabilities=None, prepare=None, **settings):
        appium.device.install(sample)
        if prepare:
            prepare(appium.device)
        package = appium.device.device.package
        scenarios = compiled(feature(tmp_path, what)) if isinstance(what, str) else [what]
        driver = drivers(package, **capabilities or {})
        [result] = verdicts(scenarios, tmp_path, f"android:{package}", driver, **{"timeout": 1} | settings)
        assert appium.device.unknown == []
        return result

    return on
