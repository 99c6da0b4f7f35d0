"""Measure svmdesk against its peers: `python tests/benchmarks/run.py [PART ...]`.

The parts are solver, warm, growth, tables, plans, kernels, tasks, sparse, grid, balanced, best,
window, data, sparse-files and process. The default is all of them.
The peers come with `pip install ".[benchmark]"`.
"""

import os
import platform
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

if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peers' own, that they have not converged
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"No part is called {', '.join(unknown)}.\n{__doc__}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in sys.argv[1:] or PARTS:
        print(f"\n## {name}\n")
        PARTS[name]()
