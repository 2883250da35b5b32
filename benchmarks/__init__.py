"""Timings of Karawan beside its peers. docs/speed.md has the current figures and their method."""
