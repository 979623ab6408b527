"""A browser, through Playwright."""
