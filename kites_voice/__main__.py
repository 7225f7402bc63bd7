import sys

from kites_voice.cli import main

sys.exit(main())
