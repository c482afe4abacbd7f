"""Captures: their size, how fast they are written and read, and the recorder's memory."""

import json
import pathlib
import subprocess
import sys
import tempfile

import harness

MILLION = 1_000_000
STANDIN = harness.BUILD / "tests" / "standin" / "standin"
PACE = 2 * MILLION
PACED_SECONDS = 3
DEVICES = 8
RUNS = 10_000


def record(capture, *what):
    return [harness.SCOPETOP, "record", "--force", "-o", capture, *what]


def report(path):
    return [harness.SCOPETOP, "report", "--json", path]


def runs_in(path):
    done = subprocess.run(report(path), capture_output=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.decode())
    return json.loads(done.stdout)["runs"]


def add_size(table, scratch):
    """Each file becomes a capture of its own, so each pays for a frame and its context."""
    size = records = 0
    data = harness.SOURCE / "tests" / "data"
    files = sorted(data.glob("captures/**/*.jsonl*")) + sorted(data.glob("derived/*.jsonl*"))
    for file in files:
        capture = scratch / "one.capture"
        harness.measure(record(capture, file.relative_to(data)), cwd=data, stderr=subprocess.DEVNULL)
        size += capture.stat().st_size
        records += sum(run["records"] for run in runs_in(capture))
    table.add(f"size of a record, over {len(files)} real files", size / records, "bytes",
              note=f"{size:,} bytes for {records:,} records", at_most=2)


def add_files(table, scratch):
    jsonl, capture = harness.records(MILLION), scratch / "million.capture"
    (converting,) = harness.compare(record(capture, jsonl))
    if runs_in(capture) != runs_in(jsonl):
        sys.exit("the capture and the JSONL file give different reports")
    ours, theirs = harness.compare(report(capture), report(jsonl), rounds=7)
    table.add("converting JSONL to a capture", MILLION / converting.wall, "records/s")
    table.add("report on 1,000,000 records: time beside the JSONL", ours.wall / theirs.wall, "x",
              note=" against ".join(harness.amount(usage.wall, "s") for usage in (ours, theirs)),
              under=1)


def start_recorded(scratch, capture, *options):
    """The stand-in waits for a line before it exits, so the recorder can be measured until then."""
    job = [STANDIN, "--directory", scratch, "--no-file", "--hold", *options]
    return subprocess.Popen([str(word) for word in record(capture, "--", *job)], text=True,
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def await_event(recorder, event, times=1):
    while times:
        line = recorder.stdout.readline()
        if not line:
            sys.exit(f"the stand-in never said {event}")
        times -= line.startswith(event)


def finish(recorder):
    recorder.communicate("\n")
    if recorder.returncode != 0:
        sys.exit(f"the recorder's exit status is {recorder.returncode}")


def add_pace(table, scratch):
    """The run writes no file and frees its records 100 ms after its end: lagging loses some."""
    capture, records = scratch / "paced.capture", PACE * PACED_SECONDS
    recorder = start_recorded(scratch, capture, "--records", records, "--run-ms",
                              PACED_SECONDS * 1000)
    await_event(recorder, "done")
    cpu = harness.process_cpu(recorder.pid)
    finish(recorder)
    recorded = sum(run["records"] for run in runs_in(capture))
    table.add(f"records recorded, of a live job paced at {PACE:,} a second",
              100 * recorded / records, "%", at_least=100)
    table.add("the recorder's speed, by its processor time", recorded / cpu, "records/s",
              at_least=PACE)


def add_memory(table, scratch):
    capture = scratch / "runs.capture"
    recorder = start_recorded(scratch, capture, "--devices", DEVICES, "--runs", RUNS // DEVICES,
                              "--records", 200, "--linger-ms", 40)
    await_event(recorder, "ended", RUNS // 10)
    early = harness.process_memory(recorder.pid)
    await_event(recorder, "done", DEVICES)
    late = harness.process_memory(recorder.pid)
    finish(recorder)
    table.add(f"the recorder's memory after {RUNS:,} runs, beside that after {RUNS // 10:,}",
              late / early, "x", at_most=1.1,
              note=f"{harness.amount(late / harness.MIB, 'MiB')}; {len(runs_in(capture)):,} runs seen")


def main():
    table = harness.Table("record")
    with tempfile.TemporaryDirectory() as scratch:
        for add in (add_size, add_files, add_pace, add_memory):
            add(table, pathlib.Path(scratch))
    table.print()


if __name__ == "__main__":
    main()
