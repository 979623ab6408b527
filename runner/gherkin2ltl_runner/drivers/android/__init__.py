"""Android: one driver, over a handset that is either real (Appium) or simulated."""
