"""How much memory a private Redis may take."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

LEAST_GROWTH = 64 * 2**20


def default_limit(stored: int) -> int:
    """Half, as Redis forks to rewrite its files. A store that is larger already can still grow."""
    return max(machine_memory() // 2, stored + max(stored // 4, LEAST_GROWTH))


def machine_memory(root: Path = Path("/")) -> int:
    """In a container or a systemd unit, that is its limit."""
    return min([os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *_cgroup_limits(root)])


def _cgroup_limits(root: Path) -> Iterator[int]:
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            group = Path(name.lstrip("/"))
            file = "memory.limit_in_bytes" if controllers else "memory.max"  # version 1, or 2
            for level in (group, *group.parents):
                with suppress(OSError, ValueError):  # no such file, or "max"
                    yield int((root / "sys/fs/cgroup" / controllers / level / file).read_text())
