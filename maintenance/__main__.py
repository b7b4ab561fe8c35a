import sys

from maintenance.cli import main

sys.exit(main())
