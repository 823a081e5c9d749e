"""The guided lesson, which is data: `data/lesson.toml`."""

import functools
import tomllib
from dataclasses import dataclass

from criteria.dataset.catalogue import data_file


@dataclass(frozen=True, slots=True)
class LessonStep:
    title: str
    text: str
    question: str
    options: list[str]
    answer: int
    reveal: str
    page: str
    link: dict[str, str]
    look: str
    """The part of the page that shows the answer: chart, gains or cursor."""


@functools.cache
def lesson() -> tuple[LessonStep, ...]:
    steps = tomllib.loads(data_file("lesson.toml").read_text(encoding="utf-8"))["step"]
    return tuple(LessonStep(**step) for step in steps)
