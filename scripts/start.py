"""Set up whatever is missing, then start the game: python3 scripts/start.py [game arguments]"""

import sys

from environment import Environment

GAME = "import sys; from kites_voice.cli import main; sys.argv[0] = 'kites-voice'; sys.exit(main())"

if __name__ == "__main__":
    environment = Environment()
    environment.prepare(for_tests=False)
    environment.run("-P", "-c", GAME, *sys.argv[1:])
