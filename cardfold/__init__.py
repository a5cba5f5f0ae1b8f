"""Card games as event logs. This is the library, on which the service is built."""

__version__ = "1.0.0"
