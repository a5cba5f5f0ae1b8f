"""Logs: a JSON object a line, on standard error. No caller passes a token or a seed."""

import logging
import sys

import msgspec

from cardfold.engine.views import timestamp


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


def configure(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    # No line shows these, and each request would pay for finding them.
    logging.logThreads = logging.logMultiprocessing = False
    logging._srcfile = None
