"""Run the command line as `python -m reverseqa_sdk`."""

from reverseqa_sdk.cli import main

raise SystemExit(main())
