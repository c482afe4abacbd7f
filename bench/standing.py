"""A recorder that is always on: what wrapping costs a job, and how fast a long capture opens."""

import json
import os
import pathlib
import pty
import shlex
import subprocess
import sys
import tempfile
import time

import harness

LINES = 1_000_000
WEEK = 7 * 24 * 3600
DEVICES = 16
LOG_LINE = "[2026-12-26 03:10:{:02}.{:06}][T0x7f3a][INFO] train.py:88 step {} loss 0.4312 lr 3e-4\n"


def write_log(path):
    with open(path, "w") as log:
        log.writelines(LOG_LINE.format(line % 60, line, line) for line in range(LINES))


def in_shell(words, redirection):
    return lambda: harness.measure(["sh", "-c", f"{shlex.join(map(str, words))} {redirection}"])


def at_terminal(words):
    """The far side reads as fast as it can, which no real terminal does."""
    def run():
        began = time.monotonic()
        child, terminal = pty.fork()
        if child == 0:
            os.execvp(words[0], [str(word) for word in words])
        try:
            while os.read(terminal, 1 << 16):
                pass
        except OSError:  # how a pseudo-terminal says that it has ended
            pass
        status = os.waitpid(child, 0)[1]
        os.close(terminal)
        if status != 0:
            sys.exit(f"{words}: status {status}")
        return harness.Usage(time.monotonic() - began, 0, 0)
    return run


def add_wrapper(table, scratch):
    wrapper = [harness.SCOPETOP, "record", "--force", "-o", scratch / "job.cap", "--"]
    jobs = {
        "seq": ["seq", LINES],
        "cat of a log": ["cat", harness.cached("plain.log", write_log)],
        "Python, a write a line": [sys.executable, "-uc",
                                   f"import sys\nfor i in range({LINES}): sys.stdout.write(f'step {{i}}\\n')"],
    }
    ways = {
        "a file": lambda words: in_shell(words, f">{scratch}/out 2>&1"),
        "a pipe": lambda words: in_shell(words, "2>&1 | cat"),
        "/dev/null": lambda words: in_shell(words, ">/dev/null 2>&1"),
        "a terminal": at_terminal,
    }
    for job, words in jobs.items():
        for way, runner in ways.items():
            bare, wrapped = harness.compare(runner(words), runner(wrapper + words), rounds=3)
            table.add(f"{job}, to {way}", wrapped.wall, "s", note=f"{bare.wall:.3g} s unwrapped",
                      at_most=max(bare.wall + 0.1, 1.5 * bare.wall))


def add_week(table):
    generate = harness.BUILD / "bench" / "generate_week"
    capture = harness.cached("week.cap", lambda path: subprocess.run(
        [generate, path, str(DEVICES), str(WEEK)], check=True))

    def runs_since(when):
        report = [harness.SCOPETOP, "report", "--json", "--since", f"@{when}", capture]
        return report, json.loads(subprocess.run(report, capture_output=True, check=True).stdout)["runs"]

    # It ends at the time at which its generation began.
    end = max(run["started"] for run in runs_since(capture.stat().st_mtime - 1800)[1])
    report, runs = runs_since(end - 295)
    if len(runs) != 30 * DEVICES:
        sys.exit(f"the last five minutes have {len(runs)} runs")
    (usage,) = harness.compare(report, rounds=9)
    table.add("report --json on the last five minutes of a week", 1000 * usage.wall, "ms", under=200,
              note=f"{len(runs)} runs, from {capture.stat().st_size / harness.MIB:.0f} MiB")


def main():
    table = harness.Table(f"Wrapping a job that prints {LINES:,} lines, and opening a long capture")
    with tempfile.TemporaryDirectory() as scratch:
        add_wrapper(table, pathlib.Path(scratch))
    add_week(table)
    table.print()


if __name__ == "__main__":
    main()
