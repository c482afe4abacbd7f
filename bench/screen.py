"""The screen: bytes and CPU beside htop, and how soon it answers on very large inputs.

Everything is measured on the real program, from the far side of a pseudo-terminal. Our CPU time
includes watching the job. htop's figures grow with the host's processes and with their activity, so
it is measured on the host as it is, and again with some idle processes added.
"""

import contextlib
import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import tempfile
import termios
import time

import harness
import standin

WIDTH, HEIGHT = 120, 40
SECONDS = 90  # long enough for the sparklines to fill and start to roll
CROWD = 300
HOME, END, RIGHT, PAGE_UP = b"\033[H", b"\033[F", b"\033[C", b"\033[5~"


class Terminal:
    """A program in a pseudo-terminal of its own."""

    def __init__(self, command, **environment):
        self.fd, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", HEIGHT, WIDTH, 0, 0))
        settings = dict(os.environ, TERM="xterm-256color", LC_ALL="C.UTF-8", **environment)
        settings.pop("NO_COLOR", None)
        self.started = time.perf_counter()
        self.process = subprocess.Popen([str(word) for word in command], stdin=slave, stdout=slave,
                                        stderr=slave, env=settings, start_new_session=True)
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.fd)

    def read(self, seconds):
        return os.read(self.fd, 1 << 16) if select.select([self.fd], [], [], seconds)[0] else b""

    def drain(self, quiet):
        while self.read(quiet):
            pass

    def wait_for(self, text, timeout=300):
        seen = b""
        deadline = time.monotonic() + timeout
        while text not in seen:
            if time.monotonic() > deadline:
                raise SystemExit(f"the screen never showed {text}")
            seen = seen[-len(text):] + self.read(1)

    def answer_time(self, key, text=b""):
        """Seconds from a key to `text`, or to the first byte. None if nothing changed."""
        start = time.perf_counter()
        os.write(self.fd, key)
        if text:
            self.wait_for(text)
        elif not self.read(0.2):
            return None
        return time.perf_counter() - start

    def repaint(self):
        self.drain(0.01)
        os.write(self.fd, b"\f")
        return b"".join(iter(lambda: self.read(0.05), b""))


def traffic(terminals, seconds):
    """For each terminal, the bytes that it got and its program's CPU time, both by the second."""
    received = {terminal.fd: 0 for terminal in terminals}
    before = [harness.process_cpu(terminal.process.pid) for terminal in terminals]
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        for fd in select.select(list(received), [], [], left)[0]:
            received[fd] += len(os.read(fd, 1 << 16))
    return [(received[terminal.fd] / seconds,
             (harness.process_cpu(terminal.process.pid) - cpu) / seconds)
            for terminal, cpu in zip(terminals, before)]


@contextlib.contextmanager
def busy_job(folder, *options):
    job = subprocess.Popen([harness.BUILD / "tests/standin/standin", "--directory", folder,
                            "--runs", "0", "--quiet", "--no-file", *options],
                           stdout=subprocess.DEVNULL)
    try:
        yield job
    finally:
        job.kill()
        job.wait()


@contextlib.contextmanager
def idle_processes(count):
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            stack.enter_context(standin.running(["sleep", "infinity"]))
        yield


def beside_htop(table, name, *options):
    harness.progress(f"{name}, beside htop")
    with tempfile.TemporaryDirectory() as folder, busy_job(folder, *options) as job, \
            Terminal([harness.SCOPETOP, "-d", "1s", "-p", job.pid]) as ours, \
            Terminal(["htop", "-d", "10"], HTOPRC=f"{folder}/htoprc") as htop:
        ours.wait_for(b"RUNNING")
        traffic([ours, htop], 3)
        (sent, cpu), (peer_sent, peer_cpu) = traffic([ours, htop], SECONDS)
        ours.answer_time(b" ", b"PAUSED")
        ours.drain(0.1)
        (paused, _), _ = traffic([ours, htop], 5)
    table.add(f"{name}: bytes beside htop", sent / peer_sent, "x", at_most=1,
              note=f"{sent:.0f} and {peer_sent:.0f} a second")
    table.add(f"{name}: CPU beside htop", cpu / peer_cpu, "x", at_most=1,
              note=f"{cpu:.2%} and {peer_cpu:.2%} of a core; "
                   f"the host runs {sum(name.isdigit() for name in os.listdir('/proc'))} processes")
    table.add(f"{name}: bytes a second while paused", paused, at_most=0)


def first_frame(table, path, name):
    times = []
    for _ in range(5):
        with Terminal([harness.SCOPETOP, path]) as terminal:
            terminal.wait_for(b"ring 3")
            times.append(time.perf_counter() - terminal.started)
    table.add(f"first frame of {name}", statistics.median(times) * 1000, "ms", under=50)


def add_times(table, work, times, limit):
    times = sorted(time for time in times if time is not None)
    table.add(work, times[-1] * 1000, "ms", under=limit,
              note=f"the slowest of {len(times)}; median {statistics.median(times) * 1000:.2f} ms")


def keys_while_loading(table, terminal):
    """Switches between two views for as long as the screen says that the file is loading."""
    times = []
    terminal.wait_for(b"ring 3")
    while True:
        times.append(terminal.answer_time(b"2", b"Peaks "))
        times.append(terminal.answer_time(b"1", b"rings"))
        os.write(terminal.fd, b"\f")
        terminal.wait_for(b"scopetop")
        if b"LOADING" not in b"".join(iter(lambda: terminal.read(0.03), b"")):
            if b"FINISHED" in terminal.repaint():
                break
    add_times(table, "a key while the 2.5 GB file loads", times, 20)


def keys_when_loaded(table, terminal):
    def press(keys, before=b""):
        times = []
        for key in keys:
            os.write(terminal.fd, before)
            terminal.drain(0.02)
            times.append(terminal.answer_time(key))
        return times

    press([END, b" ", b" ", END])
    seeks = press([PAGE_UP] * 8 + [RIGHT] * 4 + [HOME, END]) + press([b"\r"] * 8, b"b-777777")
    add_times(table, "seek in 10,000,000 records", seeks, 5)
    zooms = [b"+"] * 17 + [b"-"] * 17
    add_times(table, "zoom in them, on the main screen and the chart",
              press(zooms + [b"4"] + zooms), 5)
    add_times(table, "redraw of each view",
              press([key for view in b"1234567890" for key in (bytes([view]), b"\f")]), 5)
    table.add("memory with them loaded",
              harness.process_memory(terminal.process.pid, "VmHWM") / harness.MIB, "MiB", under=256)


def main():
    harness.require("htop")
    table = harness.Table(f"The screen, at {WIDTH}x{HEIGHT}")
    long_run = "--records", "2000000", "--run-ms", "200000"
    beside_htop(table, "one long run", *long_run)
    with idle_processes(CROWD):
        beside_htop(table, f"one long run, {CROWD} idle processes added", *long_run)
    beside_htop(table, "a new run every 300 ms", "--records", "2000", "--run-ms", "200")
    stats_off = "--no-scope-stats", "--records", "2000", "--run-ms", "200"
    beside_htop(table, "the same, with scope stats off", *stats_off)
    beside_htop(table, "and on four devices", "--devices", "4", *stats_off)

    path = harness.records(10_000_000)
    first_frame(table, harness.records(1000), "a small file")
    first_frame(table, path, "a 2.5 GB file")
    with Terminal([harness.SCOPETOP, path]) as terminal:
        keys_while_loading(table, terminal)
        keys_when_loaded(table, terminal)
    table.print()


if __name__ == "__main__":
    main()
