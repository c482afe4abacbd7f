"""`report --json` on large JSONL files and on a large folder, beside wc and jq."""

import json
import subprocess
import sys

import harness

MILLION = 1_000_000
RANKS = 16
RUNS = 200
RECORDS_PER_RUN = 1000
ONE_FIGURE = "reduce inputs as $r (0; [., $r.task_window_end - $r.task_window_start] | max)"


def report(path):
    return [harness.SCOPETOP, "report", "--json", path]


def check_report(path, runs, records):
    """A time means nothing unless every record was read."""
    found = json.loads(subprocess.run(report(path), stdout=subprocess.PIPE, check=True).stdout)
    if [run["records"] for run in found["runs"]] != [records] * runs:
        sys.exit(f"the report on {path} does not have {runs} runs of {records} records")


def folder(runs):
    def make(path):
        for rank in range(RANKS):
            for run in range(runs):
                file = path / f"rank{rank}/d{run}/scope_stats/scope_stats.jsonl"
                harness.write_records(file, RECORDS_PER_RUN, seed=rank * RUNS + run)

    path = harness.cached(f"folder-{RANKS}x{runs}x{RECORDS_PER_RUN}", make)
    check_report(path, RANKS * runs, RECORDS_PER_RUN)
    return path


def seconds(*usages):
    return " against ".join(harness.amount(usage.wall, "s") for usage in usages)


def add_files(table):
    small, large = harness.records(MILLION), harness.records(10 * MILLION)
    check_report(small, 1, MILLION)
    check_report(large, 1, 10 * MILLION)
    ours, wc, ours_large = harness.compare(report(small), ["wc", "-l", small], report(large), rounds=7)
    jq = harness.measure(["jq", ONE_FIGURE, small])

    table.add(f"1,000,000 records ({small.stat().st_size / 1e6:.0f} MB): time beside `wc -l`",
              ours.wall / wc.wall, "x", note=seconds(ours, wc), at_most=4)
    table.add("1,000,000 records: speed beside one figure from jq", jq.wall / ours.wall, "x",
              note=seconds(ours, jq))
    table.add("1,000,000 records: peak memory", ours.peak / harness.MIB, "MiB", under=32)
    table.add("10,000,000 records: time beside 1,000,000", ours_large.wall / ours.wall, "x",
              note=seconds(ours_large, ours), at_most=11)
    table.add("10,000,000 records: peak memory", ours_large.peak / harness.MIB, "MiB", under=32)


def add_folders(table):
    """In proportion: ten times the records may cost eleven times as much, as for one file."""
    tenth, whole = harness.compare(report(folder(RUNS // 10)), report(folder(RUNS)), rounds=7)
    name = f"{RANKS} ranks of {RUNS} runs ({RANKS * RUNS * RECORDS_PER_RUN:,} records)"
    table.add(f"{name}: time beside a tenth of them", whole.wall / tenth.wall, "x",
              note=seconds(whole, tenth), at_most=11)
    table.add(f"{name}: peak memory beside a tenth of them", whole.peak / tenth.peak, "x",
              note=harness.amount(whole.peak / harness.MIB, "MiB"), at_most=11)


def main():
    harness.require("wc", "jq")
    table = harness.Table("report --json")
    add_files(table)
    add_folders(table)
    table.print()


if __name__ == "__main__":
    main()
