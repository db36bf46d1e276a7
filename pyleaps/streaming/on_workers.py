"""One pass over a Dask frame. Its partitions are read and merged where they lie."""

from functools import reduce
from itertools import accumulate
from operator import attrgetter
from typing import Any

import dask
from dask.base import get_scheduler
from dask.callbacks import Callback

from pyleaps.design.evaluation import CONSTANTS
from pyleaps.progress import progress_bar
from pyleaps.streaming.reader import Reader
from pyleaps.streaming.tally import Tally

_FAN_IN = 8


def read_on_workers(frame: Any, reader: Reader, progress: bool | None) -> Tally:
    """Vectors and folds go by position, so the rows of each partition are counted first if there are any."""
    frame = _narrowed(frame, reader)
    partitions = frame.to_delayed()
    zeros = [0] * len(partitions)
    starts = (
        _starts(dask.compute(*map(dask.delayed(len), partitions))) if reader.choice.by_position else zeros
    )
    shared = dask.delayed([reader], traverse=False)  # in a list, so that Dask does not take it apart

    def tallies(kept_starts: list[Any]) -> list[Any]:
        places = enumerate(zip(partitions, starts, kept_starts, strict=True))
        return [dask.delayed(_read)(shared, rows, number, *place) for number, (rows, *place) in places]

    if reader.fold_of is None:
        return _compute(tallies(zeros), [], progress)[0]
    counting = tallies([None] * len(partitions))
    tally, *counts = _compute(counting, [dask.delayed(attrgetter("n_kept"))(t) for t in counting], progress)
    return tally if tally.questions else _compute(tallies(_starts(counts)), [], progress)[0]


def _narrowed(frame: Any, reader: Reader) -> Any:
    """Only the columns in use, so that a Parquet reader can skip the rest."""
    reader.columns = tuple(map(str, frame.columns))
    names = set(reader.names())
    unknown = names.difference(reader.columns, reader.env, CONSTANTS, reader.choice.texts)
    if unknown:  # the error should choose its suggestion among all the columns
        return frame
    frame = frame[[label for label in frame.columns.unique() if str(label) in names]]
    reader.columns = tuple(map(str, frame.columns))
    return frame


def _starts(counts: Any) -> list[int]:
    return list(accumulate(counts[:-1], initial=0))


def _read(shared: list[Reader], *chunk_and_place: Any) -> Tally:
    return shared[0].read(*chunk_and_place)


def _merge(*tallies: Tally) -> Tally:
    return reduce(Tally.merge, tallies)


def _compute(tallies: list[Any], extras: list[Any], progress: bool | None) -> list[Any]:
    """The tallies merged in their order, and then the extras."""
    level = tallies
    while len(level) > 1:
        level = [dask.delayed(_merge)(*level[at : at + _FAN_IN]) for at in range(0, len(level), _FAN_IN)]
    wanted = [*level, *extras]
    client = getattr(get_scheduler(), "__self__", None)
    with progress_bar(progress, len(tallies), unit=" partitions") as bar:
        if client is None:
            keys = {tally.key for tally in tallies}
            with Callback(posttask=lambda key, *_: bar.update(key in keys)):
                return list(dask.compute(*wanted))
        from distributed import as_completed

        futures = client.compute([*wanted, *tallies])
        finishing = as_completed(futures[len(wanted) :], loop=client.loop)
        del futures[len(wanted) :]  # lets the workers forget each tally once it is merged
        for future in finishing:
            if future.status != "finished":
                break
            bar.update()
        return client.gather(futures)
