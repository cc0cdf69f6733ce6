"""How figures are finished and saved. A change never fits again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from pca_explorer.declaration import Formerly, Trait, Wording

Colour = Annotated[str, Meta(pattern=r"\A#[0-9a-fA-F]{6}\Z")]
Pixels = Annotated[int, Meta(ge=8, le=28)]  # of CSS


@dataclass(frozen=True)
class Style:
    """How figures look, and the size at which they are saved."""

    titles: Annotated[Mapping[str, str], Trait.LOOKS] = field(default_factory=dict)  # by chart key
    font_size: Annotated[
        Pixels,
        Wording("Text size on screen", "Of every plot in the app and the report: for a projector."),
        Trait.LOOKS,
    ] = 13
    saved_font_size: Annotated[  # None: as on screen
        Pixels | None, Wording("Text size", "On paper. Lines and points grow with it."), Trait.LOOKS
    ] = None
    point_size: Annotated[int, Meta(ge=2, le=20), Wording("Point size"), Trait.LOOKS] = 7
    palette: Annotated[
        Literal["clear", "muted", "bright", "grey"],
        Wording(
            "Palette",
            values={"clear": "Clear", "muted": "Muted", "bright": "Bright", "grey": "Greys"},
        ),
        Trait.LOOKS,
    ] = "clear"
    group_colours: Annotated[Mapping[str, Colour], Trait.LOOKS] = field(default_factory=dict)
    width_cm: Annotated[float, Meta(ge=5, le=40), Wording("Width (cm)"), Trait.LOOKS] = 18.0
    height_cm: Annotated[float, Meta(ge=4, le=40), Wording("Height (cm)"), Trait.LOOKS] = 13.0
    dpi: Annotated[
        int,
        Meta(ge=72, le=600),
        Wording("Resolution (dpi)", "Dots per inch of a PNG. Journals usually ask for 300 or 600."),
        Trait.LOOKS,
    ] = 300
    # By chart key and the title that it replaces, as in "scores: PC1 (73.0%)".
    axis_titles: Annotated[Mapping[str, str], Trait.LOOKS] = field(default_factory=dict)
    legend: Annotated[
        Literal["top", "right", "bottom", "none"],
        Wording(
            "Legend", values={"top": "Above", "right": "Right", "bottom": "Below", "none": "None"}
        ),
        Trait.LOOKS,
    ] = "top"
    grid: Annotated[bool, Wording("Grid lines"), Trait.LOOKS] = True
    every_row: Annotated[
        bool,
        Wording(
            "Draw every row (up to 20,000)",
            "In place of a sample over the shaded density. This takes a few seconds.",
        ),
        Formerly(True),
        Trait.LOOKS,
    ] = False

    @property
    def paper_font_size(self) -> int:
        return self.saved_font_size or self.font_size


# What a figure is for, and its size and text there.
PRESETS: dict[str, dict[str, float]] = {
    "Journal column": {"width_cm": 8.5, "height_cm": 7.5, "saved_font_size": 10},
    "Page": {"width_cm": 18.0, "height_cm": 13.0, "saved_font_size": 13},
    "Slide": {"width_cm": 30.0, "height_cm": 15.0, "saved_font_size": 22},
}
