"""Putting entries under existing classes, for `add` and `--start`."""
