"""`python -m pyleaps` is the `pyleaps` command."""

from pyleaps.cli import main

raise SystemExit(main())
