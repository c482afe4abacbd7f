"""Watches 16 busy stand-in devices for a long time, with the screen and with the recorder.

    make bench ONLY=soak              20 minutes
    python3 bench/soak.py MINUTES     with SCOPETOP_BUILD set, if the build is not in build/
"""

import os
import pty
import select
import sys
import time

import harness
import standin

DEVICES = 16
RECORDS = 12000
RUN_SECONDS = 4
HISTORY = "16M"  # small, so that the screen reaches its limit early in the soak
SAMPLES = 80


def sample(process):
    if process.poll() is not None:
        sys.exit(f"{' '.join(process.args)} ended during the soak, with {process.returncode}")
    return harness.process_memory(process.pid), len(os.listdir(f"/proc/{process.pid}/fd"))


def drain(terminal, seconds):
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        if select.select([terminal], [], [], left)[0]:
            os.read(terminal, 1 << 16)


def add_trends(table, name, samples):
    memory, descriptors = zip(*samples)
    quarter = len(samples) // 4
    third, last = max(memory[2 * quarter:3 * quarter]), max(memory[3 * quarter:])
    table.add(f"{name}: growth of peak memory, third quarter to last", 100 * (last / third - 1),
              "%", under=5, note=f"to {last / harness.MIB:.1f} MiB")
    # The least, because a descriptor may be open for a moment when it is counted.
    table.add(f"{name}: more descriptors in the last quarter than in the first",
              min(descriptors[3 * quarter:]) - min(descriptors[:quarter]), at_most=0,
              note=f"{descriptors[-1]} open")


def adds_up(run):
    ledger = run["ledger"]
    parts = [ledger[part] or 0 for part in ("collected", "dropped", "pending", "lost")]
    return (ledger["total"] or 0) == sum(parts) and not ledger["dropped"] and not ledger["lost"]


def main(minutes):
    runs_each = max(1, round(60 * minutes / RUN_SECONDS))
    options = (f"--devices {DEVICES} --runs {runs_each} --records {RECORDS} "
               f"--run-ms {1000 * RUN_SECONDS} --dep-gen --no-file --wait --hold --quiet")
    terminal, screen_side = pty.openpty()
    with standin.job(options) as job:
        watch = [harness.SCOPETOP, "--history", HISTORY, "-p", job.pid]
        with standin.recorder(job) as recorder, \
                standin.running(watch, stdin=screen_side, stdout=screen_side,
                                env=dict(os.environ, TERM="xterm-256color")) as screen:
            job.wait_for("ready", DEVICES)
            drain(terminal, 2)
            job.resume()
            samples = []
            for _ in range(SAMPLES):
                drain(terminal, runs_each * RUN_SECONDS / SAMPLES)
                samples.append((sample(screen), sample(recorder)))
            job.wait_for("done", DEVICES)
            drain(terminal, 2)
            screen.terminate()
            drain(terminal, 1)
        runs = standin.recorded_runs(job)

    table = harness.Table(f"A {minutes:g}-minute soak on {DEVICES} stand-in devices")
    for name, own in zip(("screen", "recorder"), zip(*samples)):
        add_trends(table, name, own)
    table.add("runs read whole", sum(run["records"] == RECORDS for run in runs),
              at_least=DEVICES * runs_each, note=f"{sum(run['records'] for run in runs):,} records")
    table.add("runs whose ledger does not add up", sum(not adds_up(run) for run in runs), at_most=0)
    table.print()


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 20)
