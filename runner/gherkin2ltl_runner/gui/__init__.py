"""Models screens, widgets and actions for every platform, and resolves atoms against them."""
