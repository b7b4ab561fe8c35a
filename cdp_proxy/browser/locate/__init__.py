"""From a locator to an element that is ready for an action."""
