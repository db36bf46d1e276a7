"""`python -m pyleaps` is the `pyleaps` command."""

from pyleaps.cli import script

raise SystemExit(script())
