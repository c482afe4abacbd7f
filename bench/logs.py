"""`report` on large logs beside grep, and on many runs that each have a log."""

import json
import random
import shutil
import subprocess
import sys

import harness

SIZE = 100_000_000
GREP = ["grep", "-cE", "FATAL|ERROR|STALL|STRACE|failed|reconcile"]
FAILED_RUN = harness.SOURCE / "tests/data/captures/oversize-request"

ORDINARY = [
    "step {n} loss={x:.4f} lr=3.0e-05 grad_norm={x:.3f} tokens/s={m} elapsed={x:.1f}s",
    "2026-08-22 10:11:12,{k:03} INFO engine.py:{k}] request {n} finished: {m} tokens, queue depth {k}",
    "[mono_ns={n}][T0x7fd065fb8740][INFO] stage_device_args: [runtime_maker.cpp:{k}] Tensor {k}: {m} bytes",
    "Loading checkpoint shards: {k}/999 model-{n}.safetensors ({x:.2f} GB)",
]
# As in a job that retries requests, and says so: one line in 50 is one that grep finds too.
NOISY = ORDINARY * 25 + [
    "2026-08-22 10:11:12,{k:03} ERROR client.py:{k}] request {n} failed: timed out, trying again",
    "tests/test_layer.py::test_case[{n}] PASSED",
]
SPANS = [(2, ".bind.args"), (1, ".bind"), (1, ".runner_run"), (1, ".validate"),
         (2, ".runner_run.device_wall"), (3, ".runner_run.device_wall.orch"),
         (3, ".runner_run.device_wall.sched"), (0, "")]


def output_then_failure(name, forms):
    def make(path):
        rng = random.Random(1)
        with open(path, "w") as out:
            while out.tell() < SIZE:
                out.writelines(rng.choice(forms).format(n=rng.getrandbits(36), m=rng.getrandbits(16),
                                                        k=rng.randrange(1000), x=rng.random() * 9)
                               + "\n" for _ in range(1000))
            out.write((FAILED_RUN / "run.log").read_text())

    path = harness.cached(name, make)
    if [run["verdict"]["kind"] for run in reported("--log", path)["runs"]] != ["request-too-large"]:
        sys.exit(f"the failure at the end of {path} was not found")
    return path


def timing_lines():
    runs = SIZE // 1330

    def make(path):
        with open(path, "w") as out:
            for run in range(1, runs + 1):
                start = 10**12 + run * 40_000_000
                for depth, name in SPANS:
                    clock = "ts=0 dur=29000000 clk=dev" if "wall" in name else f"ts={start} dur=31000000 "
                    out.write(f"[mono_ns={start + 31_000_000}][T0x7fd065fb8740][TIMING] emit_host_span: "
                              f"[STRACE] v=1 pid=812 tid=812 inv={run} hid=9f3c61d2a0b41e55 "
                              f"depth={depth} name=chip.run{name} {clock}\n")

    path = harness.cached("timing-lines.log", make)
    if [source["runs"] for source in reported("--log", path)["sources"]] != [runs]:
        sys.exit(f"not every run of {path} was counted")
    return path


def runs_with_logs(count):
    def make(path):
        for run in range(count):
            shutil.copytree(FAILED_RUN, path / f"rank0/d{run}")

    path = harness.cached(f"runs-with-logs-{count}", make)
    verdicts = [(run["verdict"]["kind"], run["records"] > 0) for run in reported(path)["runs"]]
    if verdicts != [("request-too-large", True)] * count:
        sys.exit(f"not every run in {path} was matched to its log")
    return path


def report(*words):
    return [harness.SCOPETOP, "report", *words]


def reported(*words):
    return json.loads(subprocess.run(report("--json", *words), stdout=subprocess.PIPE).stdout)


def add_log(table, name, path, **target):
    # Into a file, since grep stops at its first match when its output is /dev/null.
    with open(harness.INPUTS / "output", "w") as out:
        ours, grep = harness.compare(report("--log", path), GREP + [path], rounds=9, statuses=(0, 1),
                                     stdout=out)
    speed = path.stat().st_size / 1e6 / ours.wall
    table.add(f"{name}: time beside grep", ours.wall / grep.wall, "x",
              note=f"{ours.wall:.3f} s against {grep.wall:.3f} s; {speed:,.0f} MB/s", **target)
    table.add(f"{name}: peak memory", ours.peak / harness.MIB, "MiB", under=32)


def main():
    harness.require("grep")
    table = harness.Table("Logs")
    add_log(table, "A failure after 100 MB of ordinary output",
            output_then_failure("ordinary.log", ORDINARY), at_most=3)
    add_log(table, "The same, with the job's own errors and passed tests",
            output_then_failure("noisy.log", NOISY), at_most=3)
    add_log(table, "Timing lines", timing_lines(), at_most=5)
    few, many = harness.compare(report(runs_with_logs(4000)), report(runs_with_logs(16000)), rounds=3,
                                statuses=(1,))
    table.add("16,000 runs with logs: time beside 4,000", many.wall / few.wall, "x",
              note=f"{many.wall:.2f} s against {few.wall:.2f} s", at_most=5)
    table.print()


if __name__ == "__main__":
    main()
