from pathlib import Path

import numpy as np
import soundfile

from scripts.render_audio import ROOT, write_sounds


def sounds_in(folder: Path):
    return {path.relative_to(folder): soundfile.read(path)[0] for path in folder.glob("*/*.flac")}


def test_the_files_to_listen_to_are_what_the_game_plays(tmp_path):
    write_sounds(tmp_path)
    fresh, kept = sounds_in(tmp_path), sounds_in(ROOT / "audio")
    assert fresh and fresh.keys() == kept.keys()
    assert [name for name in fresh if not np.allclose(fresh[name], kept[name], atol=1e-4)] == []
