"""Takes the time and memory of processes. CPU time is user plus system, of all threads."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import Json

from bench.figure import duration
from bench.session import Command, Failed

# usher and conftest both end with 1 when they refuse an object.
_DECIDED = (0, 1)


@dataclass(frozen=True)
class Samples:
    seconds: Sequence[float]

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def per(self, count: int) -> "Samples":
        return Samples([each / count for each in self.seconds])

    def __str__(self) -> str:
        if len(self.seconds) == 1:
            return duration(self.median)
        spread = f"{duration(min(self.seconds))} to {duration(max(self.seconds))}"
        return f"{duration(self.median)} ({spread})"


def in_turns(rounds: int, *trials: Callable[[], float]) -> list[Samples]:
    """The samples of each trial. They take turns, so that a busy spell falls on all alike."""
    table = [[trial() for trial in trials] for _ in range(rounds)]
    return [Samples(column) for column in zip(*table, strict=True)]


def ratio(above: Samples, below: Samples) -> float:
    """The median of the ratios within each round, from which the machine's drift cancels."""
    return statistics.median(a / b for a, b in zip(above.seconds, below.seconds, strict=True))


def cpu_in_turns(rounds: int, *commands: Command) -> list[Samples]:
    return in_turns(rounds, *(partial(cpu_time, command) for command in commands))


def cpu_time(command: Command) -> float:
    process = _start_silent(command)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    _require_decided(command, process.returncode)
    return float(usage.ru_utime + usage.ru_stime)


def wall_time(*commands: Command) -> float:
    """Until the last has ended, with all started at once."""
    started = time.perf_counter()
    statuses = [process.wait() for process in [_start_silent(each) for each in commands]]
    elapsed = time.perf_counter() - started
    for command, status in zip(commands, statuses, strict=True):
        _require_decided(command, status)
    return elapsed


def output_of(command: Command) -> bytes:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    _require_decided(command, done.returncode, done.stderr)
    return done.stdout


def verdicts_of(command: Command) -> list[Json]:
    return [json.loads(line) for line in output_of(command).splitlines()]


def peak_megabytes(command: Command, feed: Iterable[bytes], output: Path) -> float:
    """The peak resident memory of a command that reads `feed` from a pipe.

    GNU time starts it, because a child of this process would inherit this one's peak.
    """
    with tempfile.NamedTemporaryFile("r") as report, output.open("wb") as results:
        timed: Command = ["time", "--quiet", "--format=%M", f"--output={report.name}", *command]
        process = subprocess.Popen(timed, stdin=subprocess.PIPE, stdout=results)
        assert process.stdin is not None
        with suppress(BrokenPipeError), process.stdin as pipe:  # The exit status tells why.
            pipe.writelines(feed)
        _require_decided(command, process.wait())
        return _megabytes(report.read())


def cpu_spent(pid: int, work: Callable[[], object]) -> float:
    """The CPU time of a running process during `work`."""
    clock = ~pid << 3 | 2  # As clock_getcpuclockid(3), which Python lacks, makes it.
    before = time.clock_gettime(clock)
    work()
    return time.clock_gettime(clock) - before


def status_megabytes(pid: int, field: str) -> float:
    """VmRSS or VmHWM of a running process."""
    status = Path(f"/proc/{pid}/status").read_text()
    return _megabytes(re.findall(rf"^{field}:\s*(\d+) kB", status, re.M)[0])


def _megabytes(kibibytes: str) -> float:
    return int(kibibytes) * 1024 / 1e6


def _start_silent(command: Command) -> "subprocess.Popen[bytes]":
    null = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=null, stdout=null, stderr=null)


def _require_decided(command: Command, status: int, errors: bytes = b"") -> None:
    if status not in _DECIDED:
        words = " ".join(map(str, command))
        last = errors.decode(errors="replace")[-2000:]
        raise Failed(f"{words} ended with status {status}\n{last}".rstrip())
