"""Logs: a JSON object a line, on standard error. No caller passes a token or a seed."""

import logging
import sys

import msgspec

from cardfold.engine.views import timestamp
from service.settings import Settings, from_environment


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": timestamp(int(record.created * 1000)),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage().encode(errors="backslashreplace").decode(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            line["error"] = ascii(self.formatException(record.exc_info))[1:-1]
        return msgspec.json.encode(line).decode()


def start() -> Settings:
    """Reads the settings too, so that a warning about one is a line of JSON as well."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.logThreads = logging.logMultiprocessing = False  # no line shows them
    settings = from_environment()
    logging.getLogger().setLevel(settings.log_level.upper())
    return settings
