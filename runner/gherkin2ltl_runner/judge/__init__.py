"""From a compiled scenario to a verdict, and the store of witnesses."""
