"""How soon the answer comes, and what it costs beside stock faster-whisper."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.hearing.material import commands, vocabulary
from benchmarks.hearing.rooms import LEAD, SCENES, place
from benchmarks.hearing.scoring import find_model, listen, new_listener, obeyed, outcome, shares
from kites_voice.hearing import RATE, Hesitation, Model, Recogniser, Utterance
from kites_voice.hearing.whisper.spelling import letters

Row = tuple[str, str]
BLOCK = RATE // 50


def delay(recogniser: Recogniser, split: str, count: int) -> Iterator[Row]:
    """By the wall clock, with the sound arriving at its true rate from shortly before its end."""
    rng, language, delays = np.random.default_rng(5), recogniser.model.language, []
    for clip in commands(language, split, count):
        if clip.style == "hesitant":  # Its first half is answered before it ends.
            continue
        recording = place(clip.samples, SCENES["room"], language, split, rng)
        end = LEAD + len(clip.samples) / RATE
        listener = new_listener(recogniser, vocabulary(language), blocking=False)
        fed = round((end - 0.4) * RATE)
        listener.feed(recording[:fed], np.zeros(fed, np.float32), fed / RATE)
        zero = time.monotonic() - fed / RATE
        for stop in range(fed + BLOCK, len(recording), BLOCK):
            time.sleep(max(zero + stop / RATE - time.monotonic(), 0))
            events = listener.feed(recording[stop - BLOCK : stop], np.zeros(BLOCK, np.float32), stop / RATE)
            if any(
                isinstance(e, Hesitation) or (isinstance(e, Utterance) and e.verdict == "phrase")
                for e in events
            ):
                delays.append(time.monotonic() - zero - end)
                break
    median, slow = 1000 * np.percentile(delays, [50, 95])
    yield (
        "End of speech to answer: median, 95th percentile",
        f"{median:.0f} ms, {slow:.0f} ms of {len(delays)}",
    )


def beside_stock(model: Model, split: str, count: int) -> Iterator[Row]:
    """CPU time on one thread. Both get the same clips; ours includes finding the speech in them."""
    import psutil
    from faster_whisper import WhisperModel

    rng, language, words = np.random.default_rng(6), model.language, vocabulary(model.language)
    clips = commands(language, split, count)
    cut = slice(round((LEAD - 0.3) * RATE), -RATE // 2)
    recordings = [place(clip.samples, SCENES["room"], language, split, rng)[cut] for clip in clips]

    with Recogniser(model) as recogniser:
        recogniser.read(recordings[0], words, live=False).result()
        child = psutil.Process(recogniser.pid)
        before = time.process_time() + sum(child.cpu_times()[:2])
        found = [obeyed(listen(new_listener(recogniser, words), recording)) for recording in recordings]
        ours = (time.process_time() + sum(child.cpu_times()[:2]) - before) / count
        memory = child.memory_info().rss
    results = [
        outcome([words.phrases[u.words] for u in f], c.meaning) for f, c in zip(found, clips, strict=True)
    ]
    yield "Ours: CPU per command; outcomes", f"{1000 * ours:.0f} ms; {shares(results)}"
    yield "Memory of the recogniser's process", f"{memory / 1e6:.0f} MB"

    stock = WhisperModel(str(find_model("en", "whisper").path), compute_type="int8", cpu_threads=1)
    meanings = {letters(phrase): meaning for phrase, meaning in words.phrases.items()}
    costs, results = [], []
    for recording, clip in zip(recordings, clips, strict=True):
        before = time.process_time()
        text = " ".join(segment.text for segment in stock.transcribe(recording, language=language)[0])
        costs.append(time.process_time() - before)
        meaning = meanings.get(letters(text))
        results.append(outcome([meaning] if meaning else [], clip.meaning))
    cost = f"{1000 * np.mean(costs):.0f} ms (median {1000 * np.median(costs):.0f})"
    yield "Stock faster-whisper tiny: the same", f"{cost}; {shares(results)}"
