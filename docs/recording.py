"""Records the README's animation from the running app: `python -m docs.recording`. Needs Chromium on PATH."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Page

from benchmarks.driving import open_browser, serving, settle, visit

_POINTER = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])
_FRAME_MS, _COLOURS = 90, 200


class Film:
    def __init__(self, page: Page) -> None:
        self.page, self.pointer = page, np.array([640.0, 560.0])
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def shoot(self, milliseconds: int = _FRAME_MS) -> None:
        """A screenshot has no pointer, so one is drawn in."""
        box = self.page.locator(".sx").bounding_box()
        assert box
        frame = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        ImageDraw.Draw(frame).polygon((_POINTER + self.pointer).ravel().tolist(), fill="black", outline="white")
        left, top = box["x"], box["y"]
        self.frames.append(frame.crop((left - 8, top - 4, left + box["width"] + 8, top + box["height"] + 8)))
        self.durations.append(milliseconds)

    def move(self, selector: str, frames: int, across: float = 0.5, down: float = 0.5) -> None:
        box = self.page.locator(selector).bounding_box()
        assert box
        target = np.array([box["x"] + across * box["width"], box["y"] + down * box["height"]])
        for place in np.linspace(self.pointer, target, frames + 1)[1:]:
            self.pointer = place
            self.page.mouse.move(*self.pointer.tolist())
            self.shoot()

    def save(self, path: Path) -> None:
        """With one palette and no dithering, a frame holds only what changed."""
        samples = Image.fromarray(np.vstack([np.asarray(frame) for frame in self.frames[::6]]))
        palette = samples.quantize(_COLOURS, Image.Quantize.MEDIANCUT)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def main() -> None:
    with serving() as server, open_browser() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        visit(page, f"{server.url}/?data=iris&depth=2")
        film = Film(page)
        film.move(".sx-pill", 1)
        film.shoot(1000)
        page.mouse.down()
        for across, frames in ((0.86, 18), (0.09, 14), (0.65, 10)):
            film.move("[role=slider]", frames, across, 0.94)
        page.mouse.up()
        film.shoot(500)
        film.move(".sx-primary", 4)
        page.mouse.click(*film.pointer.tolist())
        settle(page)
        film.shoot(2200)
    film.save(Path(__file__).with_name("explorer.gif"))


if __name__ == "__main__":
    main()
