"""Check that the compiled search does its arithmetic in vector instructions."""

import harness  # isort: skip

import os
import re
import tempfile
from collections import Counter

from problems import PROBLEMS

from pyleaps import regsubsets

# Multiplications and multiply-adds of doubles, on x86 and on ARM.
MULTIPLY = re.compile(
    r"^\s*(v?(?:mul|fn?m(?:add|sub)\d+)[sp]d|fmul|fml[as]|fn?m(?:add|sub))\b(.*)", re.MULTILINE
)
HOT = ["explore", "decide", "share_out", "refine", "triangulate"]


def count(cache):
    os.environ["NUMBA_CACHE_DIR"] = cache  # Numba cannot show code that it loaded from its cache
    regsubsets(*PROBLEMS["iid50"](), 1)
    from pyleaps.search.kernel.compiler import explore

    counts = Counter()
    for function in re.split(
        r"^(?=_+ZN\w+:)", explore.inspect_asm(explore.signatures[0]), flags=re.MULTILINE
    ):
        name = next((hot for hot in HOT if hot in function.partition(":")[0][:80]), "the rest")
        for mnemonic, operands in MULTIPLY.findall(function):
            counts[name, mnemonic.endswith("pd") or ".2d" in operands] += 1
    return counts


def main():
    with tempfile.TemporaryDirectory() as cache:
        counts = harness.in_new_process(count, cache)
    rows = [(name, counts[name, True], counts[name, False]) for name in HOT]
    harness.print_table(["function", "vector multiplications", "scalar"], rows)
    assert all(vector for _, vector, scalar in rows if scalar)


if __name__ == "__main__":
    main()
