"""Reading a simulator's tasks: how long a large stall takes, and that a moving job costs nothing."""

import subprocess
import sys

import harness
import standin

TASKS = 65000
SECONDS = 6


def watch(options, event):
    """Reads of the tasks, the longest read and a report in ms, and the tasks traced."""
    with standin.job(options) as job:
        job.wait_for(event)
        printed = subprocess.run([harness.BUILD / "bench/read_tasks", str(job.pid), str(SECONDS)],
                                 stdout=subprocess.PIPE, check=True).stdout
    return [float(word) for word in printed.split()]


def main():
    table = harness.Table("A simulator's tasks, on the stand-in")
    reads, read_ms, report_ms, traced = watch(f"--stall-at 700 --hung-tasks {TASKS}", "stalled")
    if traced != TASKS:
        sys.exit(f"the waits of {traced:.0f} tasks were traced, not of {TASKS}")
    table.add(f"reading a stall with {TASKS:,} live tasks", read_ms, "ms", under=50,
              note=f"the slowest of {reads:.0f}")
    table.add("its verdict and tree", report_ms, "ms")
    table.add(f"reads of the tasks in {SECONDS} s of a run that moves",
              watch("--records 600000 --run-ms 600000", "began")[0], at_most=0)
    table.print()


if __name__ == "__main__":
    main()
