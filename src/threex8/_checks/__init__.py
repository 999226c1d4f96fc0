"""Checks of what callers pass in or have installed, and the errors that they raise."""
