"""What a user writes, apart from what a cluster wrote: settings, baselines and descheduler policies."""
