"""From findings to incidents: follow each failure to the start of its chain."""
