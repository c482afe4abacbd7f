"""Run times: a log of a million runs, and what watching costs a job with scope stats off."""

import contextlib
import json
import os
import subprocess
import sys
import time

import harness
import standin

MIB = 1 << 20
RUNS = 30
# A run's 13 lines, as the simulator prints them.
PARTS = [".bind.args", ".bind.prebuilt", ".bind", ".runner_run", ".validate", ".runner_run.device_wall",
         *(".runner_run.device_wall." + name
           for name in ("config_validate", "arena_wire", "sm_reset", "post_orch", "orch", "sched")), ""]


def run_lines(part):
    on_device = "device_wall" in part
    return ("[mono_ns={2}][T0x7fbfb387b740][TIMING] emit_host_span: [STRACE] v=1 pid=559 tid=559 inv={0} hid=0 "
            f"depth={part.count('.')} name=chip.run{part} ts={0 if on_device else '{1}'} "
            f"dur={'{3}' if part == '' or 'runner_run' in part else 900} {'clk=dev' if on_device else ''}\n")


def log(runs):
    """Runs of 30 to 33 ms, of which one in 10,000 takes 2 s."""
    def make(path):
        lines = "".join(run_lines(part) for part in PARTS)
        now = 10**12
        with open(path, "w") as out:
            for run in range(1, runs + 1):
                length = 2 * 10**9 if run % 10_000 == 0 else 30_000_000 + run * 7919 % 3_000_000
                out.write(lines.format(run, now, now + length, length))
                now += length + 500_000

    return harness.cached(f"timing-{runs}.log", make)


def report(runs):
    command = [harness.SCOPETOP, "report", "--json", "--log", log(runs)]
    timing = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["sources"][0]["timing"][0]
    if (timing["count"], timing["slow_runs"]) != (runs, runs // 10_000):
        sys.exit(f"the report of {runs} runs has {timing}")
    return command


def job_times(watched):
    """Seconds on the clock, and on a processor, for short runs that compute and log their times."""
    options = f"--no-scope-stats --timing --runs {RUNS} --records 200 --work 40000 --wait --hold --quiet"
    with standin.job(options, log="job.log") as job:
        job.wait_for("ready")
        with standin.recorder(job) if watched else contextlib.nullcontext() as recorder:
            time.sleep(0.3)
            start = time.monotonic()
            job.resume()
            job.wait_for("done")
            elapsed = time.monotonic() - start
            job.resume()
            usage = os.wait4(job.pid, 0)[2]
            if watched:
                recorder.wait()
        if watched and [run["timed_by"] for run in standin.recorded_runs(job)] != ["log"] * RUNS:
            sys.exit("the recorder did not time the runs that it was meant to slow")
    return elapsed, usage.ru_utime + usage.ru_stime


def main():
    table = harness.Table("Run times")
    small, large = harness.compare(report(100_000), report(1_000_000), rounds=3, warm_up=False)
    table.add(f"a log of 1,000,000 runs ({log(1_000_000).stat().st_size / 1e9:.1f} GB): time", large.wall, "s")
    table.add("its peak memory", large.peak / MIB, "MiB", under=64)
    table.add("its time beside that of 100,000 runs", large.wall / small.wall, "x", at_most=12)
    standin.add_slowdowns(table, "slowing of a watched job", job_times)
    table.print()


if __name__ == "__main__":
    main()
