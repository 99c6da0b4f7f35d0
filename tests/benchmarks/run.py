"""Measure svmdesk against its peers: `python tests/benchmarks/run.py [--runs N] [PART ...]`.

The parts are solver, warm, growth, tables, plans, kernels, tasks, sparse, grid, balanced, best,
window, data, sparse-files and process. The default is all of them.
Each part runs three times in a fresh process, and each figure is the median of those runs.
The peers come with `pip install ".[benchmark]"`.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import warnings

import measure_kernels
import measure_plans
import measure_process
import measure_searches
import measure_solver
import measure_solver_tasks
import measure_tables
import measure_window

PARTS = {
    "solver": measure_solver.against_peers,
    "warm": measure_solver.warm_starts,
    "growth": measure_solver.growth,
    "tables": measure_tables.coded_tables,
    "plans": measure_plans.guesses,
    "kernels": measure_kernels.against_svc,
    "tasks": measure_solver_tasks.against_peers,
    "sparse": measure_solver_tasks.sparse_rows,
    "grid": measure_searches.grids,
    "balanced": measure_searches.balancing,
    "best": measure_searches.best_models,
    "window": measure_window.slider_steps,
    "data": measure_window.data_page,
    "sparse-files": measure_process.sparse_files,
    "process": measure_process.whole_processes,
}


def size(figure):
    """A figure's number, with times in seconds. Words count as 0."""
    found = re.match(r"([-+]?\d[\d,.]*(?:e[-+]\d+)?)( ms)?", figure)
    return float(found[1].replace(",", "")) / (1000 if found[2] else 1) if found else 0.0


def median_line(lines):
    """One line of a table from its versions in several runs, figure by figure."""
    figures = [re.split(r"( \| |, (?=[-+\d])|; )", line) for line in lines]
    return "".join(sorted(each, key=size)[len(each) // 2] for each in zip(*figures, strict=True))


def print_medians(name, runs):
    command = [sys.executable, __file__, "--once", name]
    outputs = [subprocess.check_output(command, encoding="utf-8") for _ in range(runs)]
    for lines in zip(*map(str.splitlines, outputs), strict=True):
        print(median_line(lines), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--once", choices=PARTS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.once:
        warnings.simplefilter("ignore")  # the peers' own, that they have not converged
        sys.stdout.reconfigure(encoding="utf-8")
        raise SystemExit(PARTS[options.once]())
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"No part is called {', '.join(unknown)}.")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for part in options.parts:
        print(f"\n## {part}\n")
        print_medians(part, options.runs)
