"""A container's or a systemd unit's limits are the machine's."""

import os

import pytest

from cardfold import machine

MB = 2**20


def root_with(folder, group, limits):
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, text in (files | {"proc/self/cgroup": group}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{text}\n")
    return folder


@pytest.mark.parametrize(
    ("group", "limits"),
    [
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 99 * MB}),
        ("0::/", {"memory.max": 99 * MB}),
        ("5:cpu:/x\n4:memory:/docker/1", {"memory/memory.limit_in_bytes": 99 * MB}),
    ],
)
def test_memory(tmp_path, group, limits):
    assert machine.memory(root_with(tmp_path, group, limits)) == 99 * MB


def version_1(quota):
    return {"cpu,cpuacct/cpu.cfs_quota_us": quota, "cpu,cpuacct/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("group", "limits", "cores"),
    [
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "9000000 100000"}, 64),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "125000 50000"}, 3),
        ("3:cpu,cpuacct:/docker/1", version_1(400_000), 4),
        ("3:cpu,cpuacct:/", version_1(-1), 64),
        ("0::/", {}, 64),
    ],
)
def test_cores(tmp_path, monkeypatch, group, limits, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert machine.cores(root_with(tmp_path, group, limits)) == cores
