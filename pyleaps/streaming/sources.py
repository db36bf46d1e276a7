"""The kinds of stream, and one pass over each."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from pyleaps.design.frames import Table, as_table, is_frame
from pyleaps.design.vectors import Vector, concatenate
from pyleaps.errors import PyleapsError
from pyleaps.progress import progress_bar
from pyleaps.streaming.reader import Reader
from pyleaps.streaming.tally import Tally


def is_dask(data: Any) -> bool:
    return hasattr(type(data), "to_delayed") and hasattr(type(data), "columns")


def is_stream(data: Any) -> bool:
    """Whether the data is a Dask frame, an iterable of frames, or a function that returns one."""
    if isinstance(data, pd.DataFrame | pd.Series | np.ndarray | str | bytes):
        return False
    if is_dask(data) or is_one_shot(data) or callable(data):
        return True
    if isinstance(data, list | tuple):
        return not data or is_frame(data[0])
    return isinstance(data, Iterable) and not is_frame(data)


def is_one_shot(data: Any) -> bool:
    return isinstance(data, Iterator) or hasattr(type(data), "read_next_batch")


def _chunks(data: Any) -> Iterable[Any]:
    chunks = data() if callable(data) else data
    if is_frame(chunks) and not is_one_shot(chunks):
        return [chunks]
    if not isinstance(chunks, Iterable):
        raise PyleapsError(f"The function given as data must return frames, not {type(chunks).__name__}.")
    return chunks


def read_in_turn(data: Any, reader: Reader, progress: bool | None, total: int | None) -> Tally:
    """One pass in this process. A one-shot source stops at the first sign that it needs another."""
    tally = Tally(0)
    with progress_bar(progress, total, unit=" rows") as bar:
        for number, chunk in enumerate(_chunks(data)):
            latest = reader.read(chunk, number, tally.n_given, tally.n_kept)
            del chunk  # so that two chunks are never held at once
            tally = tally.merge(latest)
            reader.learnt |= latest.learnt
            if tally.questions and is_one_shot(data):
                break
            bar.update(latest.n_given)
    return tally


def collect(data: Any) -> Any:
    """All the rows of a stream in memory, in a form that `from_formula` takes."""
    chunks = data.partitions if is_dask(data) else _chunks(data)
    read = (as_table(chunk.compute() if is_dask(chunk) else chunk, "Each chunk") for chunk in chunks)
    tables = [table for table in read if table.n_rows]
    if not tables:
        raise PyleapsError("The data is empty: it has no rows. An iterator can be read only once.")
    names = tables[0].names
    if any(set(table.names) != set(names) for table in tables):
        raise PyleapsError("The chunks differ in their columns.")
    indexes = [table.index for table in tables if table.index is not None]

    def column(position: int) -> Vector:
        return concatenate([table[names[position]] for table in tables])

    index = indexes[0].append(indexes[1:]) if len(indexes) == len(tables) else None
    return Table(names, column, sum(table.n_rows for table in tables), index)
