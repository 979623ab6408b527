"""A sample app on a device that is simulated in this process, with a virtual clock."""

from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.gui.driver import VirtualClock
from gherkin2ltl_runner.samples import open_sample
from gherkin2ltl_runner.samples.device import Device

SECONDS_A_READING = 0.02


class SimulatedHandset(Device):
    def source(self) -> str:
        source = super().source()
        self.clock.sleep(SECONDS_A_READING)
        return source


def simulated_driver(sample: str, locale: str | None = None) -> AndroidDriver:
    handset = SimulatedHandset(*open_sample(sample), VirtualClock())
    handset.system.locale = locale or handset.system.locale
    return AndroidDriver(handset)
