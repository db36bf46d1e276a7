"""Check that the inner loops of the compiled search do their arithmetic in vector instructions."""

import harness  # isort: skip

import os
import re
import tempfile
from collections import Counter

from problems import PROBLEMS

from pyleaps import regsubsets

# Multiplications and multiply-adds of doubles, on x86 and on ARM.
MULTIPLY = re.compile(r"^\s*(v?(?:mul|fn?m(?:add|sub)\d+)[sp]d|fmul|fml[as]|fn?m(?:add|sub))\b(.*)", re.M)
# A label, then code without another, then a jump back to it.
INNER_LOOP = re.compile(r"^(\.?LBB\w+):\n((?:\s.*\n)*?)\s.*\s\1$", re.M)


def count(cache):
    os.environ["NUMBA_CACHE_DIR"] = cache  # Numba cannot show code that it loaded from its cache
    regsubsets(*PROBLEMS["iid50"](), 1)
    from pyleaps.search.kernel.compiler import explore

    loops = Counter()
    for _, body in INNER_LOOP.findall(explore.inspect_asm(explore.signatures[0])):
        if products := MULTIPLY.findall(body):
            is_vector = any(name.endswith("pd") or ".2d" in operands for name, operands in products)
            loops["vector" if is_vector else "scalar"] += 1
    return loops


def main():
    with tempfile.TemporaryDirectory() as cache:
        loops = harness.in_new_process(count, cache)
    harness.print_table(["arithmetic", "inner loops that multiply"], loops.most_common())
    assert loops["vector"] > loops["scalar"]


if __name__ == "__main__":
    main()
