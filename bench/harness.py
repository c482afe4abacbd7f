"""What the benchmarks share: cached inputs, interleaved runs beside a peer, a table of figures.

A benchmark is a script in this folder. `make bench` runs it with SCOPETOP_BUILD set to the build
folder:

    path = harness.records(1_000_000)
    ours, peer = harness.compare([harness.SCOPETOP, "report", path], ["wc", "-l", path])
    table = harness.Table("Reading JSONL")
    table.add("time beside wc -l", ours.wall / peer.wall, "x", at_most=4)
    table.add("peak memory", ours.peak / harness.MIB, "MiB", under=32)
    table.print()

A missed target is a result and shows in the table. A command that fails ends the benchmark.
"""

import collections
import operator
import os
import pathlib
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile

MIB = 1 << 20
SOURCE = pathlib.Path(__file__).resolve().parent.parent
BUILD = pathlib.Path(os.environ.get("SCOPETOP_BUILD", SOURCE / "build")).resolve()
SCOPETOP = BUILD / "scopetop"
INPUTS = BUILD / "bench" / "inputs"

# Seconds on the clock, seconds of user and system time, and resident bytes at the peak.
Usage = collections.namedtuple("Usage", "wall cpu peak")


def progress(text):
    print(f"  {text}", file=sys.stderr, flush=True)


def remove(path):
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def cached(name, make):
    """The file or folder `name`, which `make(path)` writes the first time it is asked for."""
    path = INPUTS / name
    if not path.exists():
        progress(f"generating {name}")
        INPUTS.mkdir(parents=True, exist_ok=True)
        partial = INPUTS / f"partial-{name}"
        remove(partial)
        make(partial)
        partial.rename(path)
    return path


def write_records(path, count, seed=1):
    """Writes a healthy run's scope_stats.jsonl. `count` is even."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as out:
        subprocess.run([BUILD / "bench" / "generate", str(count), str(seed)], stdout=out, check=True)


def records(count, seed=1):
    """A cached scope_stats.jsonl of `count` records, at about 240 bytes each."""
    return cached(f"records-{count}-{seed}.jsonl", lambda path: write_records(path, count, seed))


def measure(command, statuses=(0,), **popen):
    """Runs a command once and gives its Usage. Its output is dropped unless `stdout` is given."""
    words = [str(word) for word in command]
    popen.setdefault("stdout", subprocess.DEVNULL)
    with tempfile.NamedTemporaryFile("r") as figures:
        launcher = [BUILD / "bench" / "measure", figures.name]
        status = subprocess.run(launcher + words, **popen).returncode
        if status not in statuses:
            sys.exit(f"{shlex.join(words)}: exit status {status}")
        return Usage(*map(float, figures.read().split()))


def compare(*commands, rounds=5, warm_up=True, **options):
    """Runs the commands in turn, `rounds` times, so that a change of load touches all alike.

    Gives a Usage for each: the median times and the highest peak. A command is a list of words,
    or a function that runs something and returns a Usage.
    """
    def run(command):
        return command() if callable(command) else measure(command, **options)

    if warm_up:
        for command in commands:
            run(command)
    runs = zip(*[[run(command) for command in commands] for _ in range(rounds)])
    return [Usage(statistics.median(usage.wall for usage in usages),
                  statistics.median(usage.cpu for usage in usages),
                  max(usage.peak for usage in usages)) for usages in runs]


def process_cpu(pid):
    """Seconds of CPU time that a running process has used, over its present threads."""
    threads = pathlib.Path(f"/proc/{pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def process_memory(pid, field="VmRSS"):
    """Resident bytes of a running process: now, or at its peak with "VmHWM"."""
    lines = pathlib.Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field + ":"))


def require(*programs):
    """Ends the benchmark at once if a peer is not installed."""
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        sys.exit(f"this benchmark needs: {', '.join(missing)}")


def amount(value, unit):
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{number}{'' if unit in ('', 'x', '%') else ' '}{unit}"


class Table:
    """Figures beside their targets, printed as Markdown."""

    BOUNDS = {"under": operator.lt, "at_most": operator.le, "at_least": operator.ge}

    def __init__(self, title):
        self.title = title
        self.rows = []

    def add(self, work, value, unit="", note="", **bound):
        """Adds a figure, with at most one of `under=`, `at_most=` and `at_least=` as its target."""
        target = result = ""
        for kind, limit in bound.items():
            target = f"{kind.replace('_', ' ')} {amount(limit, unit)}"
            result = "met" if self.BOUNDS[kind](value, limit) else "MISSED"
        self.rows.append((work, amount(value, unit) + (f" ({note})" if note else ""), target, result))

    def print(self):
        rows = [("Work", "Figure", "Target", "Result")] + self.rows
        widths = [max(map(len, column)) for column in zip(*rows)]
        rows.insert(1, ["-" * width for width in widths])
        print(f"\n### {self.title}\n")
        for row in rows:
            print("| " + " | ".join(map(str.ljust, row, widths)) + " |", flush=True)


def run_benchmarks(names):
    """Runs the named benchmarks, or all but the soaks. A script that is a library prints nothing."""
    scripts = {path.stem: path for path in sorted((SOURCE / "bench").glob("*.py"))}
    del scripts["harness"]
    for name in names:
        if name not in scripts:
            sys.exit(f"no benchmark named {name}; there are: {', '.join(scripts)}")
    failed = [name for name in names or [name for name in scripts if "soak" not in name]
              if subprocess.run([sys.executable, "-B", scripts[name]]).returncode != 0]
    if failed:
        sys.exit(f"these benchmarks did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    run_benchmarks(sys.argv[1:])
