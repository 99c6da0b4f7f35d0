"""`python -m svmdesk`."""

import sys

from svmdesk.cli.main import main

sys.exit(main())
