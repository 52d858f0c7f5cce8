"""The text of `kubectl describe`."""
