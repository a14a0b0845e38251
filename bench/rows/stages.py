"""The Google Benchmark cases of bench/stages.cc, which have no floors."""

import json
import subprocess
from collections.abc import Iterator
from itertools import groupby

from harness import ROOT

from bench.figure import Figure
from bench.session import Command, Failed, Session, Skipped


def each_stage(session: Session) -> Iterator[Figure]:
    program = ROOT / "build/release/bench/stages"
    if not program.is_file():
        raise Skipped(f"there is no {program}; make bench builds it")
    command: Command = [program, "--benchmark_format=json", "--benchmark_repetitions=20"]
    command += ["--benchmark_enable_random_interleaving"]
    command += [f"--benchmark_min_time={0.002 if session.quick else 0.05}"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if done.returncode != 0:
        raise Failed(done.stderr)
    runs = [run for run in json.loads(done.stdout)["benchmarks"] if run["run_type"] == "iteration"]
    # A busy neighbour only ever adds time, and would fall on some cases more than on others.
    runs.sort(key=lambda run: (run["family_index"], run["cpu_time"]))
    for _, repetitions in groupby(runs, key=lambda run: int(run["family_index"])):
        case = next(repetitions)
        title = f"{case['run_name']}: {case['label']}"
        if "bytes_per_second" in case:
            title += f", {case['bytes_per_second'] / 1e6:.0f} MB/s"
        yield Figure(title, case["cpu_time"] / 1e3, " µs")
