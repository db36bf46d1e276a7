"""The progress bar of long searches and long streams."""

import sys
import warnings
from typing import Any

DELAY_SECONDS = 2.0


def progress_bar(
    progress: bool | None, total: float | None = None, unit: str = "it", waited: float = 0.0, **style: Any
) -> Any:
    """A tqdm bar on standard error, for a job that has already run `waited` seconds.

    With `progress=None` it appears by itself after a short wait, in a terminal or a notebook only.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "IProgress not found")  # a notebook then gets the text bar
        from tqdm.auto import tqdm

    is_watched = type(sys.stderr).__module__.startswith("ipykernel") or (sys.stderr and sys.stderr.isatty())
    return tqdm(
        total=total,
        unit=unit,
        unit_scale=True,
        disable=not (is_watched if progress is None else progress),
        delay=max(DELAY_SECONDS - waited, 1e-3) if progress is None else 0,
        leave=False,
        **style,
    )
