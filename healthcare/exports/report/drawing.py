"""The shapes of a chart, as SVG. It holds no text: Typst sets the labels, in whatever script they are."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

WIDTH_MM = 164
INK, GRID = "#1d2a2b", "#dedfd9"

_MARKS = {
    "triangle": "m-1.1 -1h2.2l-1.1 2z",
    "peak": "m-1.1 1h2.2l-1.1 -2z",
    "diamond": "m0 -1.2l1.1 1.2l-1.1 1.2l-1.1 -1.2z",
    "dot": "m-.9 0a.9 .9 0 0 0 1.8 0a.9 .9 0 0 0 -1.8 0z",
    "square": "m-1.3 -1.3h2.6v2.6h-2.6z",
    "level": "m-1.4 -.25h2.8v.5h-2.8z",
    "line": "m-.15 -1.4h.3v2.8h-.3z",
}


@dataclass
class Drawing:
    """Positions are shares of the width from the left, and of the height from the bottom.

    Each colour is one path, which keeps thousands of cells quick to set. Colours lie in order of first use.
    """

    height_mm: float
    width_mm: float = WIDTH_MM
    _paths: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def box(self, colour: str, left: float, right: float, bottom: float, top: float) -> None:
        width, height = (right - left) * self.width_mm, (top - bottom) * self.height_mm
        if height > 0:
            self._paths[colour].append(f"{self._at(left, top)}h{width:.2f}v{height:.2f}h{-width:.2f}z")

    def rules(self, heights: Iterable[float], colour: str = GRID) -> None:
        for height in heights:
            self.level(colour, 0, 1, height, thick_mm=0.2)

    def level(self, colour: str, left: float, right: float, height: float, *, thick_mm: float) -> None:
        half = thick_mm / 2 / self.height_mm
        self.box(colour, left, right, height - half, height + half)

    def upright(self, colour: str, x: float) -> None:
        half = 0.15 / self.width_mm
        self.box(colour, x - half, x + half, 0, 1)

    def mark(self, colour: str, shape: str, x: float, y: float) -> None:
        self._paths[colour].append(self._at(x, y) + _MARKS[shape])

    def as_data(self) -> dict[str, object]:
        paths = "".join(f'<path fill="{colour}" d="{"".join(parts)}"/>' for colour, parts in self._paths.items())
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width_mm} {self.height_mm}">{paths}</svg>'
        return {"svg": svg, "width": self.width_mm, "height": self.height_mm}

    def _at(self, x: float, y: float) -> str:
        return f"M{x * self.width_mm:.2f} {(1 - y) * self.height_mm:.2f}"


def key(colour: str, label: object, shape: str = "square") -> dict[str, object]:
    """One entry of a legend."""
    swatch = Drawing(3, 3)
    swatch.mark(colour, shape, 0.5, 0.5)
    return {"swatch": swatch.as_data(), "label": str(label)}
