"""kubectl's own text, byte for byte: `describe` and `get`. docs/accuracy.md lists the departures."""
