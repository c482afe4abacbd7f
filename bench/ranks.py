"""The verdict on a job of 1,024 ranks, from its joined log. One rank is late in one early run."""

import json
import random
import subprocess
import sys
import tempfile

import harness

RANKS = 1024
RUNS = 1000
LATE_RANK = 777
LATE_RUN = 40
MS = 1_000_000
SPAN = ("[mono_ns={end}][T0x7f3a][TIMING] emit_host_span: [STRACE] v=1 pid={pid} tid={pid} "
        "inv={run} hid=9f3c61d2 depth=0 name=chip.run ts={start} dur={duration} \n")


def joined_log(runs):
    def make(path):
        jitter = random.Random(1)
        with open(path, "w") as out:
            for rank in range(RANKS):
                out.write(f"[rank{rank}]: [chip_process pid={1000 + rank} dev={rank}] ready\n")
            now = 1000 * MS
            for run in range(1, runs + 1):
                delay = 5000 * MS if run == LATE_RUN else 0
                for rank in range(RANKS):
                    start = now + jitter.randrange(MS) + (delay if rank == LATE_RANK else 0)
                    end = now + delay + jitter.randrange(25 * MS, 40 * MS)
                    out.write(SPAN.format(pid=1000 + rank, run=run, start=start, end=end,
                                          duration=end - start))
                now += delay + 45 * MS

    return harness.cached(f"ranks-{RANKS}x{runs}.log", make)


def report(path):
    """A time means nothing unless the verdict is right."""
    with tempfile.TemporaryFile() as out:
        usage = harness.measure([harness.SCOPETOP, "report", "--json", "--log", path], stdout=out)
        out.seek(0)
        job = json.load(out)["job"]
    if (job["kind"], [rank["rank"] for rank in job["suspects"]]) != ("rank-late", [LATE_RANK]):
        sys.exit(f"the report on {path} does not name the late rank: {job['summary']}")
    return usage


def judging(path):
    """bench/judge reads the log, and then times the verdict alone."""
    judge = harness.BUILD / "bench" / "judge"
    return float(subprocess.run([judge, path], stdout=subprocess.PIPE, check=True).stdout)


def main():
    tenth, whole = joined_log(RUNS // 10), joined_log(RUNS)
    judged_tenth, judged, reported = judging(tenth), judging(whole), report(whole)
    table = harness.Table(f"A job of {RANKS:,} ranks of {RUNS:,} runs")
    table.add("the verdict, after reading", judged, "s", under=2)
    table.add("the same beside a tenth of the runs", judged / judged_tenth, "x",
              note=harness.amount(judged_tenth, "s"), at_most=11)
    table.add(f"the whole report ({whole.stat().st_size / 1e6:.0f} MB of log)", reported.cpu, "s")
    table.add("its peak memory", reported.peak / harness.MIB, "MiB", under=256)
    table.print()


if __name__ == "__main__":
    main()
