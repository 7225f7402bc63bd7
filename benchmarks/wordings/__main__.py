"""Score lists of wordings and remarks: python -m benchmarks.wordings [FILE ...]

A list has tabs between the columns lang, kind, situation, words and meant.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from .scoring import LISTS, OUTCOMES, outcome, read_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(LISTS.glob("*.tsv")))
    parser.add_argument("--bare", action="store_true", help="take a colour alone as a call")
    parser.add_argument("--misses", action="store_true", help="also print each row that went amiss")
    arguments = parser.parse_args()
    for path in arguments.files:
        counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for row in read_rows(path):
            result, command = outcome(row, bare=arguments.bare)
            counts[row.lang, row.kind][result] += 1
            if arguments.misses and not result.endswith("rightly" if row.kind == "wording" else "not taken"):
                print(f"  {row.situation}: {row.words} ({row.meant}): {result} {command}")
        for (lang, kind), count in counts.items():
            figures = ", ".join(f"{count[each]} {each}" for each in OUTCOMES if count[each])
            print(f"{path.name}, {lang}, {count.total()} {kind}s: {figures}")


if __name__ == "__main__":
    main()
