"""RQ: the worker, its jobs and its sweeps."""
