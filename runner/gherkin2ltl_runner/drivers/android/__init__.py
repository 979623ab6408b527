"""Android: one driver, over a device that is either real (Appium) or simulated."""
