"""Set up whatever is missing, then run the tests: python3 scripts/test.py [--all] [pytest arguments]

--all adds the slow ones, and those that download, convert and run the real Parakeet.
"""

import os
import sys

from environment import Environment

if __name__ == "__main__":
    environment = Environment()
    environment.prepare(for_tests=True)
    os.chdir(environment.root)
    os.environ["PATH"] = f"{environment.programs}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    environment.run("-m", "pytest", "--numprocesses=auto", "--dist=loadgroup", *sys.argv[1:])
