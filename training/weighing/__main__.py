"""Fits one verdict's scales to the benchmark's tune half in both languages, and prints them."""

import argparse
from collections import defaultdict
from pathlib import Path

from benchmarks.hearing.trials import Trials
from training.weighing import keen, small
from training.weighing.regression import fit

VERDICTS = {"first": small.first_look, "second": small.second_look, "keen": keen.with_judge}
# For each set of scales: the log odds at which it obeys, and the evidence that it goes without.
# Those odds are above nothing, since not obeying talk comes first. The natural wordings are long, so surprise
# would come to favour the far-fetched.
FITS = {
    "SPELLER": (1.0, "surprise", "margin_a_letter"),
    "PROOFREAD": (1.3, "surprise", "margin_a_letter"),
    "BLURRED": (1.5,),
    "WITH_JUDGE": (1.3, "surprise", "margin"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "speech", type=Path, help="the recordings that benchmarks/hearing/people.py describes"
    )
    parser.add_argument("verdict", choices=VERDICTS, help="the later ones build on the first")
    options, found = parser.parse_args(), defaultdict(list)
    for language in ("en", "nl"):
        for name, examples in VERDICTS[options.verdict](Trials(language, "tune", options.speech)):
            found[name] += examples
    for name, examples in found.items():
        print(name, fit(examples, *FITS[name]))


if __name__ == "__main__":
    main()
