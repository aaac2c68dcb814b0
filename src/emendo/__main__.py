"""Run the command as `python -m emendo`."""

import sys

from emendo.cli.main import main

sys.exit(main())
