"""How much of the machine this process may use. In a container or a systemd unit, its limits."""

import os
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from pathlib import Path


def cores(root: Path = Path("/")) -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = _cgroup_limits(root, ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
    return min([allowed or 1, *(ceil(quota / period) for quota, period in quotas if quota > 0)])


def memory(root: Path = Path("/")) -> int:
    limits = _cgroup_limits(root, ["memory.max"], ["memory.limit_in_bytes"])
    installed = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return min([installed, *(limit for (limit,) in limits)])


def _cgroup_limits(root: Path, version_2: list[str], version_1: list[str]) -> Iterator[list[int]]:
    """The numbers in these files, for our group and each that encloses it."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            group, files = Path(name.lstrip("/")), version_1 if controllers else version_2
            for level in (group, *group.parents):
                folder = root / "sys/fs/cgroup" / controllers / level
                with suppress(OSError, ValueError):  # no such file, or "max"
                    yield [int(n) for file in files for n in (folder / file).read_text().split()]


CORES = cores()
