"""Attaching to a live process: how soon data comes, what it costs, and what the target feels."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import time

import harness
import standin

SETTLING = 1.5  # seconds for the recorder to find and search its processes
GIB = 1 << 30


def first_data(options):
    """Seconds for a whole `report -p`, which is no sooner than its first data."""
    times = []
    with standin.job(f"--records 600000 --run-ms 600000 {options}") as job:
        job.wait_for("began")
        for _ in range(5):
            start = time.monotonic()
            report = subprocess.run([harness.SCOPETOP, "report", "--json", "-p", str(job.pid)],
                                    stdout=subprocess.PIPE, check=True)
            times.append(time.monotonic() - start)
            if not json.loads(report.stdout)["runs"][0]["records"]:
                sys.exit("the report has no records")
    return statistics.median(times)


def available_memory():
    with open("/proc/meminfo") as lines:
        return next(int(line.split()[1]) * 1024 for line in lines if "MemAvailable" in line)


def processor_share(options, event, devices=1):
    """Percent of a core that the recorder takes for each source."""
    with standin.job(options) as job, standin.recorder(job) as recorder:
        job.wait_for(event, devices)
        time.sleep(SETTLING)
        start, before = time.monotonic(), harness.process_cpu(recorder.pid)
        time.sleep(8)
        used = harness.process_cpu(recorder.pid) - before
        return 100 * used / (time.monotonic() - start) / devices


def run_times(watched):
    """Seconds on the clock, and on a processor, for a run that computes between its records."""
    records = 20000
    with standin.job(f"--records {records} --work 40000 --wait --hold-end --no-file") as job:
        job.wait_for("ready")
        with standin.recorder(job) if watched else contextlib.nullcontext() as recorder:
            time.sleep(0.3)
            start = time.monotonic()
            job.resume()
            job.wait_for("collected")
            elapsed = time.monotonic() - start
            time.sleep(0.3)
            job.resume()
            usage = os.wait4(job.pid, 0)[2]
            if watched:
                recorder.wait()
        if watched and standin.recorded_runs(job)[0]["records"] != records:
            sys.exit("the recorder did not read the run that it was meant to slow")
    return elapsed, usage.ru_utime + usage.ru_stime


def whole_runs(runs, records, options):
    with standin.job(f"--runs {runs} --records {records} --wait --hold {options}") as job:
        with standin.recorder(job):
            time.sleep(SETTLING)
            job.resume()
            job.wait_for("done")
            time.sleep(SETTLING)
        return sum(run["records"] == records and run["verdict"]["kind"] == "finished"
                   for run in standin.recorded_runs(job))


def main():
    table = harness.Table("Attaching to the stand-in")
    table.add("first data", 1000 * first_data(""), "ms", at_most=100)
    if available_memory() > 9 * GIB:
        table.add("first data, with 8 GiB in 64 MiB allocations",
                  1000 * first_data("--ballast-mib 8192"), "ms", at_most=2000)
    else:
        harness.progress("left out the 8 GiB target: not enough free memory")

    harness.progress("idle sources")
    table.add("share of a core, one idle source", processor_share("--wait", "ready"), "%", under=1)
    table.add("the same, for each of 16", processor_share("--wait --devices 16", "ready", 16), "%",
              under=1)
    table.add("the same, for one stalled source", processor_share("--stall-at 700", "stalled"), "%")

    harness.progress("a paced target, watched and not")
    standin.add_slowdowns(table, "slowing of a paced target", run_times)

    harness.progress("runs back to back")
    table.add("runs of 100 ms read whole from memory, of 200",
              whole_runs(200, 1300, "--run-ms 50 --linger-ms 50 --no-file"), at_least=200)
    table.add("runs of 1,000,000 records at full speed read whole, of 3",
              whole_runs(3, 1_000_000, ""), at_least=3)
    table.print()


if __name__ == "__main__":
    main()
