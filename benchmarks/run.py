"""Print every table of docs/performance.md, check the answers and redraw the chart.

    python benchmarks/run.py [name ...]

It needs pyleaps' `test` extra, and R with leaps, MASS and biglm. Set RSCRIPT to use another R.
"""

import subprocess
import sys
from pathlib import Path

NAMES = [
    "exhaustive",
    "frontier",
    "workers",
    "everyday",
    "cross_validation",
    "model_matrix",
    "streaming",
    "command",
    "instructions",
]

if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        if name not in NAMES:
            sys.exit(f"No benchmark {name}. Choose from {', '.join(NAMES)}.")
        print(f"\n## {name}", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
