"""Opening a simulator trace of 500 MB: as text, and on the screen."""

import os
import pty
import random
import re
import select
import sys
import termios
import time

import harness

TRACE_BYTES = 500_000_000
CORES = [f"core{n}.{kind}" for n in range(24) for kind in ("cubecore0", "veccore0", "veccore1")]
PIPES = {"SCALAR": "MOV_XD_IMM", "MTE2": "MOV_OUT_TO_UB", "VECTOR": "VADD", "MTE3": "MOV_UB_TO_OUT"}


def trace_events(chance):
    """Unsorted and overlapping, with a different detail each, and one flag wait in ten."""
    for serial in range(sys.maxsize):
        pipe = chance.choice(list(PIPES))
        lane = f'"pid":"{chance.choice(CORES)}","tid":"{pipe}"'
        start, length = chance.uniform(0, 2000), chance.uniform(0, 0.2)
        if serial % 10 == 0:
            for phase, at in ("B", start), ("E", start + length):
                yield f'{{"id":"{serial}","name":"WAIT_FLAG","ph":"{phase}",{lane},"ts":{at:.4f}}}'
            continue
        place = chance.randrange(4000)
        yield (f'{{"args":{{"code":"/src/kernels/attention.cpp:{place // 10}",'
               f'"detail":"XD:X{serial % 32}={chance.getrandbits(40):#x}",'
               f'"pc_addr":"{0x10000000 + 4 * place:#x}"}},"cname":"startup","dur":{length:.4f},'
               f'"name":"{PIPES[pipe]}","ph":"X",{lane},"ts":{start:.4f}}}')


def write_trace(path):
    with open(path, "w") as out:
        events = trace_events(random.Random(1))
        written = out.write('{"displayTimeUnit":"ns","traceEvents":[' + next(events))
        while written < TRACE_BYTES:
            written += out.write("," + next(events))
        out.write("]}")


def open_on_screen(path):
    """Seconds until the pages show, the longest wait for a frame, and how many showed progress."""
    started = last_frame = time.monotonic()
    pid, terminal = pty.fork()
    if pid == 0:
        environment = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        os.execve(harness.SCOPETOP, ["scopetop", "profile", path], environment)
    termios.tcsetwinsize(terminal, (24, 80))
    received, longest_wait = b"", 0
    while b"Timeline" not in received:
        # Ctrl-L repaints in full, so each answer can be told by its text.
        frame = b""
        while b"scopetop" not in frame:
            if not select.select([terminal], [], [], 60)[0]:
                sys.exit("the screen stopped answering")
            frame += os.read(terminal, 65536)
        received += frame
        longest_wait = max(longest_wait, time.monotonic() - last_frame)
        time.sleep(0.05)
        last_frame = time.monotonic()
        os.write(terminal, b"\x0c")
    opened = time.monotonic() - started
    os.write(terminal, b"q")
    os.waitpid(pid, 0)
    os.close(terminal)
    loading = received.partition(b"Timeline")[0]
    return opened, longest_wait, len(set(re.findall(rb"(\d+)%", loading)))


def main():
    path = harness.cached("profile-trace.json", write_trace)
    ours, peer = harness.compare([harness.SCOPETOP, "profile", path], ["wc", "-l", path], rounds=3)
    opened, longest_wait, steps = open_on_screen(path)
    table = harness.Table("Opening an operator trace of 500 MB")
    table.add("as text", ours.wall, "s", note=f"{ours.wall / peer.wall:.0f}x wc -l", under=15)
    table.add("peak memory, of the file's size", 100 * ours.peak / path.stat().st_size, "%",
              note=f"{ours.peak / harness.MIB:.0f} MiB", under=50)
    table.add("on the screen", opened, "s", under=15)
    table.add("steps of progress shown", steps, at_least=2)
    table.add("longest wait for a key meanwhile", 1000 * longest_wait, "ms")
    table.print()


if __name__ == "__main__":
    main()
