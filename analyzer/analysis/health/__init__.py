"""Whether each object does its job, judged from its own status."""
