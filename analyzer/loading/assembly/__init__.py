"""Many sources to one snapshot: each object once, the capture time, and coverage."""
