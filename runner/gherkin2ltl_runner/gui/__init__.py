"""One model of screens, widgets and actions, and how atoms resolve against it."""
