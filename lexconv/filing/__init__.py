"""Put entries under classes that already exist, for `add` and `--start`."""
