"""The size of the HTML report, and the time and memory that it and the exports take."""

import os
import pathlib
import tempfile

import harness

RANKS = 16
RUNS = 200


def write_job(folder):
    for rank in range(RANKS):
        for run in range(RUNS):
            path = folder / f"rank{rank}" / f"d{run}" / "scope_stats" / "scope_stats.jsonl"
            harness.write_records(path, 500, seed=rank * RUNS + run + 1)


def add_page(table, name, path, scratch):
    page = scratch / "report.html"
    usage, = harness.compare([harness.SCOPETOP, "report", "--html", "-o", page, path], rounds=3)
    table.add(f"HTML page, {name}: size", page.stat().st_size / 1000, "kB", under=1000)
    table.add(f"HTML page, {name}: time", usage.wall, "s",
              note=f"{usage.peak / harness.MIB:.0f} MiB of memory")


def add_export(table, to):
    small, large = harness.compare(
        *([harness.SCOPETOP, "export", "--to", to, "-o", os.devnull, harness.records(count)]
          for count in (100_000, 1_000_000)), rounds=3)
    table.add(f"export to {to}, a million records: time", large.wall, "s")
    table.add(f"export to {to}, a million records: memory", large.peak / harness.MIB, "MiB",
              note=f"{small.peak / harness.MIB:.1f} MiB for a tenth as many")


def main():
    table = harness.Table("Sharing")
    with tempfile.TemporaryDirectory() as scratch:
        add_page(table, "a million records", harness.records(1_000_000), pathlib.Path(scratch))
        add_page(table, f"{RANKS} ranks of {RUNS} runs",
                 harness.cached(f"job-{RANKS}x{RUNS}", write_job), pathlib.Path(scratch))
    for to in ("jsonl", "csv", "trace"):
        add_export(table, to)
    table.print()


if __name__ == "__main__":
    main()
