"""How figures are finished and saved. A change never fits again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from pca_explorer.declaration import Trait, Wording

Colour = Annotated[str, Meta(pattern=r"\A#[0-9a-fA-F]{6}\Z")]


@dataclass(frozen=True)
class Style:
    """How figures look, and the size at which they are saved."""

    titles: Annotated[Mapping[str, str], Trait.LOOKS] = field(default_factory=dict)  # by chart key
    font_size: Annotated[int, Meta(ge=8, le=28), Wording("Font size"), Trait.LOOKS] = 13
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
    width_cm: Annotated[int, Meta(ge=8, le=40), Wording("Width (cm)"), Trait.LOOKS] = 18
    height_cm: Annotated[int, Meta(ge=6, le=40), Wording("Height (cm)"), Trait.LOOKS] = 13
    dpi: Annotated[
        int,
        Meta(ge=72, le=600),
        Wording("Resolution (dpi)", "Dots per inch of a PNG. Journals usually ask for 300 or 600."),
        Trait.LOOKS,
    ] = 300
