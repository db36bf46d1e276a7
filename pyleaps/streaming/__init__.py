"""Rows that arrive in chunks, summarised to the Design and triangles that they would give in memory."""

from pyleaps.streaming.passes import summarise_stream
from pyleaps.streaming.sources import collect, is_stream

__all__ = ["collect", "is_stream", "summarise_stream"]
