"""The progress bar of long searches and long streams."""

from typing import Any

DELAY_SECONDS = 2.0


def progress_bar(
    progress: bool | None, total: float | None = None, unit: str = "it", waited: float = 0.0, **style: Any
) -> Any:
    """A tqdm bar on standard error, for a job that has already run `waited` seconds.

    With `progress=None` it appears by itself after a short wait, in a terminal or a notebook only.
    """
    from tqdm.auto import tqdm

    automatic = progress is None
    return tqdm(
        total=total,
        unit=unit,
        unit_scale=True,
        disable=None if automatic else not progress,
        delay=max(DELAY_SECONDS - waited, 1e-3) if automatic else 0,
        leave=False,
        **style,
    )
