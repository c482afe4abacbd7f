"""A recorder with --keep and --append beside 16 busy stand-in devices, on a small disk.

It is killed at random moments, the disk fills and frees, and failures are planted. Then one
recorder runs on, so that its memory and descriptors can be compared over time. The disk is a
tmpfs in a mount namespace of its own, which needs user namespaces but no root.

    python3 bench/soak_recorder.py [KILLS [MINUTES]]      100 kills, and then 4 minutes
"""

import contextlib
import json
import os
import pathlib
import random
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time

import harness
import soak

DEVICES = 16
KEEP = 8 * harness.MIB
DISK = 2 * KEEP
STANDIN = harness.BUILD / "tests/standin/standin"


class Soak:
    def __init__(self, folder):
        self.disk = folder / "disk"
        self.capture = self.disk / "host.cap"
        self.seen = folder / "seen"
        self.planted = folder / "planted"
        self.disk.mkdir()
        self.seen.touch()
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK}", "none", self.disk], check=True)
        # Each line of input plants a job that deadlocks.
        standin = f"{shlex.quote(str(STANDIN))} --no-file --quiet --directory {folder}"
        self.job = subprocess.Popen(
            ["sh", "-c", f"{standin}/busy --devices {DEVICES} --runs 0 --records 2000 --run-ms 2000 & "
             f"while read line; do {standin}/failing --run-ms 1000 --deadlock-at 604 </dev/null "
             f"2>{folder}/failing.log & echo $! >>{self.planted}; wait $!; done"],
            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True,
            start_new_session=True)
        self.recorder = None
        self.most_used = 0
        self.is_over = False
        self.fillings = 0

    def start_recorder(self):
        hook = f"""sed -n '/"runs": [[]/,$s/.*"pid": *\\([0-9]*\\).*/\\1/p' | head -1 >>{self.seen}"""
        self.recorder = subprocess.Popen(
            [harness.SCOPETOP, "record", "--append", "--keep", str(KEEP), "-o", self.capture,
             "-p", str(self.job.pid), "--on-failure", hook], stderr=subprocess.DEVNULL)

    def watch_disk_use(self):
        while not self.is_over:
            used = 0
            # Newest first, so that a part which is removed meanwhile is not counted beside them.
            for part in sorted(self.disk.glob("host.cap*"), reverse=True):
                with contextlib.suppress(FileNotFoundError):
                    used += part.stat().st_blocks * 512
            self.most_used = max(self.most_used, used)
            time.sleep(0.02)

    def fill_disk(self, seconds):
        """The filler keeps taking what is freed, as a runaway log would."""
        self.fillings += 1
        filler = os.open(self.disk / "filler", os.O_WRONLY | os.O_CREAT)
        for _ in range(int(10 * seconds)):
            with contextlib.suppress(OSError):
                while os.write(filler, bytes(4096)):
                    pass
            time.sleep(0.1)
        os.close(filler)
        (self.disk / "filler").unlink()

    def plant_failure(self):
        print(file=self.job.stdin, flush=True)

    def report(self, *options):
        done = subprocess.run([harness.SCOPETOP, "report", "--json", *options, self.capture],
                              capture_output=True, text=True)
        if done.returncode not in (0, 1):
            sys.exit(done.stderr)
        return json.loads(done.stdout), done.stderr

    def gap_at(self, moment):
        """The gap that the next recorder marks, as soon as it has."""
        for _ in range(100):
            time.sleep(0.05)
            with contextlib.suppress(SystemExit):  # until then, the capture ends before `moment`
                for gap in self.report("--since", f"@{moment}")[0]["gaps"]:
                    if gap["cause"] == "restart" and gap["from"] <= moment <= gap["to"]:
                        return gap
        return None

    def kill_and_restart(self):
        """Gives the seconds that were lost, or None if the gap was not marked."""
        if self.recorder.poll() is not None:
            sys.exit(f"the recorder ended by itself, with {self.recorder.returncode}")
        self.recorder.kill()
        self.recorder.wait()
        killed = time.time()
        self.start_recorder()
        gap = self.gap_at(killed)
        return gap and killed - gap["from"]


def run(test, kills, minutes):
    chance = random.Random(1)
    test.start_recorder()
    time.sleep(1)
    losses = []
    for kill in range(kills):
        if kill % 10 in (2, 7):
            test.plant_failure()
        if kill % 10 == 7:
            test.fill_disk(3)
            time.sleep(1)  # what waits in memory can't survive a kill
        time.sleep(chance.uniform(0, 2.5))
        losses.append(test.kill_and_restart())
    samples = []
    for sample in range(soak.SAMPLES):
        if sample % 10 == 0:
            test.plant_failure()
        (test.fill_disk if sample % 10 == 0 else time.sleep)(60 * minutes / soak.SAMPLES)
        samples.append(soak.sample(test.recorder))
    test.recorder.terminate()
    test.recorder.wait()
    return losses, samples


def main(kills=100, minutes=4):
    with tempfile.TemporaryDirectory() as folder:
        test = Soak(pathlib.Path(folder))
        threading.Thread(target=test.watch_disk_use, daemon=True).start()
        try:
            losses, samples = run(test, int(kills), minutes)
            report, warnings = test.report()
            planted = set(map(int, test.planted.read_text().split()))
            seen = planted & set(map(int, test.seen.read_text().split()))
        finally:
            test.is_over = True
            test.recorder.kill()
            os.killpg(test.job.pid, signal.SIGKILL)
            subprocess.run(["umount", "--lazy", test.disk], check=True)

    bad = [run for run in report["runs"]
           if run["verdict"]["kind"] not in ("finished", "running", "end-not-seen")]
    kept = seen & {run["pid"] for run in bad}
    blamed = [run for run in bad if run["pid"] not in planted]
    marked = [loss for loss in losses if loss is not None]
    table = harness.Table(f"{kills:g} kills of a recorder on {DEVICES} stand-in devices, with a disk "
                          f"that filled {test.fillings} times")
    table.add("most disk used", test.most_used / 1024, "KiB", at_most=KEEP / 1024,
              note=f"{sum(gap['cause'] == 'removed' for gap in report['gaps'])} stretches removed")
    table.add("most data lost at a kill", max(marked), "s", at_most=1)
    table.add("kills whose gap is marked", len(marked), at_least=kills)
    table.add("failures that it saw, and that are still there", len(kept), at_least=max(len(seen), 1),
              note=f"{len(seen)} seen of {len(planted)} planted")
    table.add("healthy runs that are blamed", len(blamed), at_most=0,
              note=", ".join(sorted({run["verdict"]["kind"] for run in blamed})))
    table.add("warnings of damage", warnings.count("damaged"), at_most=0)
    soak.add_trends(table, "the last recorder", samples)
    table.print()


if __name__ == "__main__":
    if "SOAK_HAS_NAMESPACE" not in os.environ:
        os.environ["SOAK_HAS_NAMESPACE"] = "1"
        os.execvp("unshare", ["unshare", "--map-root-user", "--mount", sys.executable, "-B", *sys.argv])
    main(*map(float, sys.argv[1:]))
