"""Lines to and from a bot's process, which may be slow, deaf, dead or never stop printing."""

import codecs
import os
import select
import sys
from collections.abc import Callable
from contextlib import suppress
from math import inf
from threading import Event
from time import monotonic

from cardfold.children import Child, naming_limits
from cardfold.engine import Unusable
from cardfold.engine.words import quote

NOTICE_SECONDS = 10  # without a limit, a longer wait is named
TICK_SECONDS = 0.05
LINE_END, LONGEST_LINE = ord("\n"), 2**16
SHOWN_BYTES = 2**20  # of what it prints during one move
FLOOD_BYTES = 2**24

Launch = Callable[[int, int, int], Child]  # from its ends of the three pipes
Warn = Callable[[str], None]


class Broken(Exception):
    """What the bot did, after which its process is of no more use."""


class Late(Broken):
    pass


class Stopped(Exception):
    """The run is to end now."""


class Channel:
    def __init__(self, launch: Launch, stop: Event, warn: Warn, first: bytes) -> None:
        """It is sent the `first` bytes at once. Call `wait_until_read` next."""
        self.stop, self.warn = stop, warn
        self._open: set[int] = set()
        try:
            with naming_limits():
                self._its_input, self._questions = self._pipe()
                self._answers, its_output = self._pipe()
                self._prints, its_errors = self._pipe()
                self._child = launch(self._its_input, its_output, its_errors)
        except (OSError, Unusable) as error:
            self._close(*self._open)
            if isinstance(error, OSError):
                raise Broken(f"could not be run: {error.strerror}.") from None
            raise
        self._close(its_output, its_errors)
        for pipe in (self._questions, self._answers, self._prints):
            os.set_blocking(pipe, False)
        self._poll = select.poll()
        self._poll.register(self._answers, select.POLLIN)
        self._poll.register(self._prints, select.POLLIN)
        self._text = codecs.getincrementaldecoder("utf-8")("backslashreplace")
        self._unsent, self.heard = b"", b""
        self.send(first)

    def send(self, line: bytes) -> None:
        self._unsent += line
        self._printed, self._since = 0, monotonic()
        self._write()

    def receive(self, seconds: float | None) -> bytes:
        """The one line that it owes. Blank ones do not count."""
        self._wait(self._has_a_line, seconds)
        line, self.heard = self.heard.strip(), b""
        if LINE_END in line:
            raise self._flood(line)
        return line

    def require_silence(self) -> None:
        """Or a line too many would be taken for the next move."""
        self._pump(0)
        if self.heard.strip():
            raise self._flood(self.heard)

    def wait_until_read(self, seconds: float | None) -> None:
        """Until it has taken the first bytes, or answers regardless.

        Our copy of its end tells. Asking our own end, by FIONREAD, would work only on Linux.
        """
        unread = select.poll()
        unread.register(self._its_input, select.POLLIN)
        try:
            self._wait(lambda: bool(self.heard) or not unread.poll(0), seconds)
        except Broken:
            if unread.poll(0):
                raise  # else it did start, and has failed in its move, as `receive` will find
        self._close(self._its_input)
        self._since = monotonic()

    def close(self, grace: float = 0) -> None:
        self._close(self._questions)  # the end of its input asks it to exit
        self._child.end(grace)
        with suppress(BlockingIOError, Broken):
            self._relay()
        self._close(*self._open)

    def _has_a_line(self) -> bool:
        return LINE_END in self.heard.lstrip()

    def _pipe(self) -> tuple[int, int]:
        self._open.update(ends := os.pipe())
        return ends

    def _close(self, *pipes: int) -> None:
        for pipe in self._open.intersection(pipes):
            self._open.remove(pipe)
            os.close(pipe)

    def _wait(self, is_done: Callable[[], bool], seconds: float | None) -> None:
        deadline = self._since + (seconds or NOTICE_SECONDS)
        while not is_done():
            if self.stop.is_set():
                raise Stopped
            left = deadline - monotonic()
            self._pump(TICK_SECONDS if left > TICK_SECONDS else max(0, left))
            if left > 0 or is_done():
                continue
            if seconds:
                raise Late(f"gave no move within {seconds:g} s.{self._half_line()}")
            self.warn(f"has taken over {NOTICE_SECONDS} s. --move-seconds sets a limit.")
            deadline = inf

    def _pump(self, seconds: float) -> None:
        ready = self._poll.poll(1000 * seconds)
        if len(ready) > 1:
            ready.sort(key=lambda event: event[0] == self._answers)  # its last words come first
        for pipe, _ in ready:
            self._listen() if pipe == self._answers else self._relay()
        if self._unsent:
            self._write()
        if seconds and not ready and self._child.process.poll() is not None:
            self._listen()  # a child of its own may hold the pipe open

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._questions, self._unsent) :]
        except (BlockingIOError, BrokenPipeError):
            return  # it will show itself to be late, or dead

    def _listen(self) -> None:
        try:
            heard = os.read(self._answers, LONGEST_LINE)
        except BlockingIOError:
            heard = b""
        if not heard:
            raise self._death()
        self.heard += heard
        if len(self.heard) >= LONGEST_LINE:
            raise self._flood(self.heard)

    def _relay(self) -> None:
        """What it prints besides its moves goes to our standard error."""
        if not (printed := os.read(self._prints, SHOWN_BYTES)):
            with suppress(KeyError):
                self._poll.unregister(self._prints)
        before, self._printed = self._printed, self._printed + len(printed)
        if printed and before <= SHOWN_BYTES:
            print(self._text.decode(printed), end="", file=sys.stderr, flush=True)
            if self._printed > SHOWN_BYTES:
                self.warn("floods its output. The rest of this move's is not shown.")
        if self._printed > FLOOD_BYTES:
            raise Broken(f"floods its output, with over {FLOOD_BYTES >> 20} MB in one move.")

    def _death(self) -> Exception:
        fate = self._child.fate(within=1) or "closed its output"
        # The signal that stops the run may also have ended it.
        return Stopped() if self.stop.is_set() else Broken(f"{fate}.{self._half_line()}")

    def _half_line(self) -> str:
        heard = self.heard.strip()
        return f" It printed {excerpt(heard)} without a line end." if heard else ""

    def _flood(self, heard: bytes) -> Broken:
        return Broken(
            f"floods its output, with {excerpt(heard)}. A move is one short line, "
            "and all else belongs on standard error."
        )


def excerpt(printed: bytes) -> str:
    return quote(printed[:200].decode(errors="replace"))
