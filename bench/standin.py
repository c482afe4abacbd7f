"""Starts the stand-in (tests/standin/), and scopetop beside it, for the length of a `with`."""

import contextlib
import json
import pathlib
import statistics
import subprocess
import sys
import tempfile

import harness


@contextlib.contextmanager
def running(command, **popen):
    with subprocess.Popen([str(word) for word in command], **popen) as process:
        try:
            yield process
        finally:
            process.terminate()


class Job:
    def __init__(self, process, folder):
        self.process = process
        self.pid = process.pid
        self.folder = folder

    def wait_for(self, event, times=1):
        while times > 0:
            line = self.process.stdout.readline()
            if not line:
                sys.exit(f"the stand-in ended before it said {event}")
            times -= line.startswith(event)

    def resume(self):
        print(file=self.process.stdin, flush=True)


@contextlib.contextmanager
def job(options, log=None):
    """`log` names a file in its folder for its standard error."""
    with tempfile.TemporaryDirectory() as folder:
        command = [harness.BUILD / "tests/standin/standin", "--directory", folder, *options.split()]
        with open(pathlib.Path(folder, log), "w") if log else contextlib.nullcontext() as errors, \
                running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
            yield Job(process, pathlib.Path(folder))


def recorder(target):
    """`scopetop record` on a job, into its folder."""
    return running([harness.SCOPETOP, "record", "-o", target.folder / "capture", "-p", target.pid],
                   stderr=subprocess.DEVNULL)


def recorded_runs(target):
    """The runs of `report --json`, once the recorder has ended."""
    report = subprocess.run([harness.SCOPETOP, "report", "--json", target.folder / "capture"],
                            stdout=subprocess.PIPE)
    return json.loads(report.stdout)["runs"]


def add_slowdowns(table, work, measure, pairs=11):
    """`measure(watched)` gives a job's seconds on the clock and on a processor."""
    percents = []
    for pair in range(pairs):
        # Pairs alternate in which half goes first.
        times = {watched: measure(watched) for watched in (pair % 2 == 0, pair % 2 != 0)}
        percents.append([100 * (ours / alone - 1) for ours, alone in zip(times[True], times[False])])
    for row, values in zip((work, "the same, in its own processor time"), zip(*percents)):
        table.add(row, statistics.median(values), "%", under=1,
                  note=f"median of {pairs} pairs, from {min(values):.1f} to {max(values):.1f}")
