"""Run a command in a real 80x24 terminal and save a picture of it. Needs tmux, pyte, Pillow and DejaVu.

Example: python scripts/screenshot.py --after 20 docs/display.png -- kites-voice play --players 4 --bots 4
"""

import argparse
import subprocess
import tempfile
import time

import pyte
from PIL import Image, ImageDraw, ImageFont  # type: ignore[import-not-found, unused-ignore]

COLUMNS, ROWS = 80, 24
WIDTH, HEIGHT, FONT_SIZE = 12, 24, 20


def capture(command: list[str], keys: list[str], seconds: float) -> pyte.Screen:
    with tempfile.TemporaryDirectory() as folder:
        tmux = ["tmux", "-u", "-S", f"{folder}/socket", "-f", "/dev/null"]
        size = ["-x", str(COLUMNS), "-y", str(ROWS)]
        subprocess.run([*tmux, "new-session", "-d", *size, *command], check=True)
        try:
            for key in keys:
                time.sleep(seconds / (len(keys) + 1))
                subprocess.run([*tmux, "send-keys", key], check=True)
            time.sleep(seconds / (len(keys) + 1))
            text = subprocess.check_output([*tmux, "capture-pane", "-p", "-e", "-N"], encoding="utf-8")
        finally:
            subprocess.run([*tmux, "kill-server"])
    screen = pyte.Screen(COLUMNS, ROWS)
    pyte.Stream(screen).feed(text.removesuffix("\n").replace("\n", "\r\n"))
    return screen


def colour(name: str, default: str) -> str:
    if name == "default":
        return default
    return f"#{name}" if set(name) <= set("0123456789abcdef") else name.removeprefix("bright")


def save(screen: pyte.Screen, path: str) -> None:
    fonts = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", FONT_SIZE) for weight in ("", "-Bold")]
    image = Image.new("RGB", (COLUMNS * WIDTH, ROWS * HEIGHT))
    pen = ImageDraw.Draw(image)
    for row in range(ROWS):
        for column in range(COLUMNS):
            cell, x, y = screen.buffer[row][column], column * WIDTH, row * HEIGHT
            pen.rectangle((x, y, x + WIDTH, y + HEIGHT), colour(cell.bg, "black"))
            pen.text((x, y), cell.data, colour(cell.fg, "white"), fonts[cell.bold])
    image.save(path, optimize=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--after", type=float, default=5, help="seconds until the picture is taken")
    parser.add_argument(
        "--key", action="append", default=[], help="a key to press meanwhile, in tmux's terms"
    )
    parser.add_argument("picture")
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()
    save(capture(options.command, options.key, options.after), options.picture)
