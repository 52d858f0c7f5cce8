"""Rules: small functions from a snapshot to findings. `gate.check` runs them."""
