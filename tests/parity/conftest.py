import os

import pytest


@pytest.fixture(scope="session")
def r():
    """`rpy2.robjects` with leaps loaded. Set PYLEAPS_REQUIRE_R to fail, not skip, where it is missing."""
    try:
        # rpy2 sets this variable for good, and later Python processes could then load the wrong libpython.
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LD_LIBRARY_PATH", os.environ.get("LD_LIBRARY_PATH", ""))
            from rpy2 import robjects

        robjects.r("suppressMessages(library(leaps))")
    except Exception as error:  # rpy2 raises several unrelated types when R is absent
        give_up = pytest.fail if os.environ.get("PYLEAPS_REQUIRE_R") else pytest.skip
        give_up(f"live parity needs R, leaps and rpy2 ({str(error).strip()})")
    return robjects
