"""Card games as event logs."""

__version__ = "1.0.0"
