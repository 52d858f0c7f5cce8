"""One small function for each cause, in one file for each family."""
