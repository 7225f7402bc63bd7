"""The real command on loopback, with clients that speak the page's protocol."""

import asyncio
import ssl
import sys

import numpy as np
import psutil
import pytest

from kites_voice.phone_server.certificate import make_certificate
from tests.virtual_room import RATE, VirtualRoom
from tests.web.loopback import playing, until
from tests.web.test_lines import Whistle
from tests.web.test_voices import hum, strength

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would use the real loudspeaker")

KEYS, QUICK = ("--engine", "keys"), {"speech_rate": 450}


def commands(client):
    return [
        button["command"]
        for card in (client.latest("game") or {}).get("hand", ())
        for button in card["buttons"]
    ]


def use_own_certificate(home):
    """Returns a client's context that trusts no other."""
    certificate, dashes, key = make_certificate([], ["127.0.0.1"]).partition("-----BEGIN PRIVATE")
    home.mkdir()
    (home / "own.crt").write_text(certificate)
    (home / "own.key").write_text(dashes + key)
    (home / "settings.toml").write_text(f"certificate = '{home}/own.crt'\ncertificate_key = '{home}/own.key'")
    return ssl.create_default_context(cadata=certificate)


def test_phones_and_a_laptop_seat_call_the_physical_cards(home, tmp_path):
    trusting = use_own_certificate(home)

    async def main():
        async with playing(tmp_path, "table", "--players", "Anna,Ben,Cas", *KEYS) as table:
            anna, ben = await table.seat("Anna", **QUICK), await table.seat("Ben", **QUICK, language="nl")
            await until(lambda: {"play red blue", "play yellow for white", "airplane"} < set(commands(ben)))
            await table.after("started", anna, "start")
            await table.after("played", anna, "play red blue")
            await table.after("played", ben, "play yellow")
            table.game.type("play orange")
            await until(lambda: len(table.game.events("played")) == 3)
            assert [each["seat"] for each in table.game.events("played")] == [1, 2, 3]
            await until(lambda: "Rood met blauw" in ben.said)
            assert (await table.request("GET", "/", scheme="https", ssl=trusting)).status == 200

            # One speech process for the table and one for each language, and a server without the game.
            lines = table.game.processes()
            assert sum("speech_process" in line for line in lines.values()) == 3
            (server,) = (psutil.Process(pid) for pid, line in lines.items() if "phone_server" in line)
            assert not any("numpy" in each.path for each in server.memory_maps())

    asyncio.run(main())


@pytest.mark.slow
def test_a_phone_takes_the_ladders_lesson_by_touch_and_climbs_with_a_private_hand(tmp_path):
    async def main():
        async with playing(tmp_path, "ladder", *KEYS) as table:
            zoe = await table.seat("Zoë", **QUICK)
            await until(lambda: zoe.latest("game") and zoe.latest("game")["calls_cards"])
            assert zoe.latest("game")["answers"] == [{"command": "skip", "label": "Skip"}]
            await until(lambda: "A call is the word play" in zoe.said)
            for key in ("b", "enter"):
                zoe.send("key", key)
            await until(lambda: "play red blue" in table.game.printed)
            zoe.send("touch", "skip")
            await until(lambda: "yellow for white" in table.game.printed)
        (tmp_path / "log.jsonl").unlink()
        async with playing(tmp_path, "ladder", "6", *KEYS) as table:
            zoe = await table.seat("Zoë", **QUICK)
            await until(lambda: "Zoë has: " in zoe.said)
            await table.after("started", zoe, "start")
            await until(lambda: zoe.latest("game")["to_act"] == "Zoë")
            await table.after("played", zoe, commands(zoe)[0])
            assert "Zoë has: " not in table.game.printed

    asyncio.run(main())


@pytest.mark.slow
def test_a_player_is_told_in_which_language_their_microphone_is_heard(tmp_path, home_with_models):
    async def main():
        async with playing(tmp_path, "play", "--players", "Anna,Bram", "--engine", "whisper") as table:
            anna = await table.seat("Anna", **QUICK)
            bram = await table.seat("Bram", Whistle(), **QUICK, language="nl")
            note = "Deze tafel verstaat alleen Engels. Noem je kaarten zo: play red. Of speel met de knoppen."
            await until(lambda: note in bram.said)
            assert (anna.latest("microphone"), bram.latest("microphone")) == ("", note)

    asyncio.run(main())


@pytest.mark.slow
@pytest.mark.xdist_group("live")
def test_the_computers_microphone_and_loudspeaker_join_the_table_to_a_player_elsewhere(
    tmp_path, home_with_models
):
    async def main(room):
        flags = ("--players", "Anna,Ben", "--engine", "whisper")
        async with playing(tmp_path, "play", *flags, room=room) as table:
            anna, ear = await table.seat("Anna", Whistle(), room=-1, screen_reader=True), []

            async def listen():
                while True:
                    ear.append((await anna.audio.receiver.track.recv()).to_ndarray()[0, ::2] / 32768)

            listening = asyncio.create_task(listen())
            table.game.type("quiet")
            await until(lambda: len(ear) > 50)
            assert strength(np.concatenate(ear), 48_000, 5200) < 0.005
            room.speak(hum(5200, 20), wait=False)
            await until(lambda: strength(np.concatenate(ear[-50:]), 48_000, 5200) > 0.02)
            await until(lambda: strength(room.recording()[-RATE:, 0], RATE, 700) > 0.05)
            listening.cancel()

    with VirtualRoom() as room:
        asyncio.run(main(room))
