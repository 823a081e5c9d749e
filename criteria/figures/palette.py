"""One colour for each class, the same everywhere. A name or a marker always goes with it."""

import colorsys

# The first seven are adapted from Okabe and Ito's set for colour-blind readers.
_COLOURS = (
    *("#E69F00", "#3D9BDC", "#2BB07F", "#CC79A7", "#D55E00", "#1F5FA8", "#D9CB2A", "#8C8C8C"),
    *("#8B5A2B", "#7FD6D0", "#882255", "#A3C95A", "#B9A3F0", "#117733", "#F2A08C", "#4B3F9E"),
)
_MARKERS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down", "cross", "pentagon")
NEUTRAL = "#8A8F98"
MARK = "#D55E00"
ACCENT = "#3D9BDC"


def class_colour(position: int) -> str:
    if position < len(_COLOURS):
        return _COLOURS[position]
    channels = colorsys.hls_to_rgb(position * 0.618 % 1, 0.4 + 0.12 * (position % 3), 0.6)
    return "#" + "".join(f"{round(255 * channel):02X}" for channel in channels)


def class_marker(position: int) -> str:
    return _MARKERS[position % len(_MARKERS)]


def translucent(colour: str, opacity: float) -> str:
    """For plotly. A tint that lets the page through suits light and dark themes alike."""
    red, green, blue = (int(colour[i : i + 2], 16) for i in (1, 3, 5))
    return f"rgba({red},{green},{blue},{opacity:.3f})"
