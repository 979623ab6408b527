"""Drives a sample app on a device that is simulated in this process, with a virtual clock."""

from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.gui.driver import VirtualClock
from gherkin2ltl_runner.samples import open_sample
from gherkin2ltl_runner.samples.device import Device

SECONDS_A_READING = 0.02


class SimulatedDevice(Device):
    def source(self) -> str:
        source = super().source()
        self.clock.sleep(SECONDS_A_READING)
        return source


def simulated_driver(sample: str, locale: str | None = None) -> AndroidDriver:
    device = SimulatedDevice(*open_sample(sample), VirtualClock())
    device.system.locale = locale or device.system.locale
    return AndroidDriver(device)
