"""Given a name such as en-gb, espeak-ng silently ignores the variant, and two speakers become one."""

import re
from pathlib import Path

from tests.speech import say

ROOT = Path(__file__).parents[2]


def test_every_variant_that_the_tests_and_benchmarks_name_is_a_voice_of_its_own():
    files = [path for folder in ("tests", "benchmarks") for path in (ROOT / folder).rglob("*.py")]
    sources = " ".join(path.read_text(encoding="utf-8") for path in files)
    named = set(re.findall(r'"((?:en|nl)[a-z-]*)\+([mf]\d)"', sources))
    assert len(named) > 10
    for voice, variant in named:
        assert say("one", "en", voice).tobytes() != say("one", "en", f"{voice}+{variant}").tobytes(), variant
