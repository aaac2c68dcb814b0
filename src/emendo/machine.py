"""What this machine lets the process use."""

import os
from pathlib import Path


def usable_cpus() -> int:
    """The CPUs that this process may use, within a container's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
    except (OSError, ValueError):
        return count or 1
    return min(count or 1, -(-quota // period))
