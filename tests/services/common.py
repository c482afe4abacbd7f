"""What the tests against other programs share: the build, made-up runs, and waiting."""

import json
import os
import pathlib
import subprocess
import tempfile
import time
import unittest

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("SCOPETOP_BUILD", SOURCE / "build"))
SCOPETOP = BUILD / "scopetop"
CAPTURES = SOURCE / "tests/data/captures"
PATIENCE = 120

AWKWARD_SITES = ["</script><img src=x>", "=1+1", 'a"b,c', "two\nlines", "&amp;'\\"]


def as_shown(site):
    return site.replace("\n", "\\n")


def write_lines(path, records, window, heap=1 << 20, dropped=0, lost=0):
    header = {"version": 6, "fatal": False, "dropped": dropped, "total": len(records) + dropped + lost,
              "task_window_max": [window] * 4, "heap_max": [heap] * 4,
              "dep_pool_max": [1024] * 4, "tensormap_max": 65536}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in [header] + records))
    return path


def write_run(path, scopes, window=128, closed=True, **missing):
    """Writes a run of a root and, inside it, a scope on ring 1 for each (site, tasks).

    Each scope's tasks are reclaimed before the next begins, so scope i reaches its level in
    record 2 * i + 2.
    """
    def record(site, phase, ring, tail, head):
        return {"site": site, "phase": phase, "depth": ring, "ring": ring,
                "task_window_start": tail, "task_window_end": head,
                "heap_start": 1024 * tail, "heap_end": 1024 * head,
                "dep_pool_start": 1, "dep_pool_end": 1, "tensormap": 0}

    records = [record("(unknown):0", "begin", 0, 0, 0)]
    head = 0
    for site, tasks in scopes:
        records += [record(site, "begin", 1, head, head), record(site, "end", 1, head, head + tasks)]
        head += tasks
    if closed:
        records.append(record("(unknown):0", "end", 0, 0, 0))
    return write_lines(path, records, window, **missing)


def write_job(folder, failed=None):
    """Three ranks of two runs, the second a little fuller. `failed` is a (rank, run)."""
    for rank in range(3):
        for run in range(2):
            write_run(folder / f"rank{rank}/d{run}/scope_stats/scope_stats.jsonl",
                      [(f"r{rank}.cpp:{run}", 10 + 2 * run)], closed=(rank, run) != failed)
    return folder


def write_timed_log(path, milliseconds):
    """One process's timing lines, for runs that took so long."""
    lines, now = [], 10 ** 12
    for run, duration in enumerate(milliseconds, 1):
        lines += [f"[STRACE] v=1 pid=7 tid=7 inv={run} hid=0 depth={depth} name={name} ts={now} "
                  f"dur={duration * 10 ** 6}\n"
                  for depth, name in ((1, "chip.run.runner_run"), (1, "chip.run.validate"), (0, "chip.run"))]
        now += (duration + 1) * 10 ** 6
    path.write_text("".join(lines))
    return path


def scopetop(*arguments, status=0):
    done = subprocess.run([SCOPETOP, *arguments], capture_output=True, timeout=PATIENCE)
    assert done.returncode == status, f"exit status {done.returncode}: {done.stderr.decode()}"
    return done.stdout.decode()


def wait_for(what, look):
    """Returns the first true value that `look` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (seen := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return seen


class TestInFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="scopetop-test-")
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
