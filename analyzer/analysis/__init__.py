"""Pure functions from a snapshot to results. A result's fields are its JSON."""
