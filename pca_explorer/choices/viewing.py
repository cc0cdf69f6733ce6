"""What is shown of a fit. A change never fits again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from pca_explorer.declaration import Count, Formerly, Option, Trait, Whole, Wording

RowSets = Annotated[Mapping[str, str], Trait.NO_OPTION, Formerly({})]
Rotation = Literal["none", "varimax", "promax", "oblimin"]

ROW_SETS = ("cluster_names", "saved_groups")


@dataclass(frozen=True)
class Naming:
    """The name, ends and flip of one component, in the solution that has this rotation and k."""

    rotation: Rotation
    k: Count
    component: Whole
    name: str
    flipped: bool
    ends: tuple[str, str] | None = None  # low and high, as it points with that flip


@dataclass(frozen=True)
class View:
    """Which slices of the fit are shown. Components are counted from 0."""

    k: Annotated[
        Count | None,
        Option("--k", "components to keep (2), or 'auto' for the suggestion", "N", word="auto"),
        Wording(
            "Components kept (k)",
            "How many of the new axes to keep. More keep more of the variation, and simplify less.",
        ),
    ] = None
    rotation: Annotated[
        Rotation,
        Option("--rotation", "turn the kept components, as for a questionnaire (none)"),
        Wording(
            "Rotation",
            "Turns the kept components so that each variable belongs mostly to one. Together "
            "they keep as much as before. Varimax keeps them uncorrelated; promax and oblimin let "
            "them correlate, as traits and attitudes usually do.",
            {"none": "None", "varimax": "Varimax", "promax": "Promax", "oblimin": "Oblimin"},
        ),
        Trait.ANY_TABLE,
        Formerly("none"),
    ] = "none"
    colour: Annotated[str | None, Trait.LOOKS] = None  # None: the most telling group. "": none
    first_group_colours: Annotated[bool, Trait.LOOKS, Formerly(True)] = False  # whatever it tells
    shape: Annotated[str, Trait.LOOKS] = ""
    axes: Annotated[tuple[Whole, ...], Meta(min_length=2, max_length=3), Trait.LOOKS] = (0, 1)
    shown_variables: Annotated[tuple[str, ...], Meta(max_length=3), Trait.LOOKS] = ()
    # None: as many as leave the points in view.
    arrows: Annotated[
        Annotated[int, Meta(ge=0, le=50)] | None, Wording("Most arrows"), Trait.LOOKS
    ] = None
    outline: Annotated[
        Literal["none", "new-row", "mean", "hull"],
        Wording(
            "Outline the groups",
            values={
                "none": "None",
                "new-row": "Ellipse: 95% of rows",
                "mean": "Ellipse: group mean",
                "hull": "Convex hull",
            },
        ),
        Trait.LOOKS,
    ] = "none"
    centres: Annotated[str, Trait.LOOKS] = ""  # the group whose centres are marked
    # None: all if they are few, else the extremes; and none of rows that have no names.
    point_labels: Annotated[
        bool | Literal["extremes"] | None,
        Wording("Name the rows", values={False: "None", "extremes": "Extremes", True: "All"}),
        Trait.LOOKS,
    ] = None
    named_rows: Annotated[tuple[Whole, ...], Trait.LOOKS] = ()  # whatever `point_labels` is
    bulk: Annotated[
        bool,
        Wording("Zoom past the far rows", "They stay in the analysis, but out of the picture."),
        Trait.LOOKS,
    ] = False
    component: Annotated[Whole, Trait.LOOKS] = 0
    row: Annotated[Whole | None, Trait.LOOKS] = None
    heatmap_variables: Annotated[
        int, Meta(ge=2, le=500), Wording("Most variables shown"), Trait.LOOKS
    ] = 40
    heatmap_by_groups: Annotated[
        bool, Wording("Those that differ most between the groups"), Trait.LOOKS
    ] = False
    names: Annotated[Mapping[Whole, str], Trait.LOOKS] = field(default_factory=dict)
    # What a low and a high score mean, before any flip.
    ends: Annotated[Mapping[Whole, tuple[str, str]], Trait.LOOKS] = field(default_factory=dict)
    # What the file's columns are called wherever they are shown.
    column_names: Annotated[Mapping[str, str], Trait.LOOKS] = field(default_factory=dict)
    flips: Annotated[
        tuple[Whole, ...],
        Option("--flip", "mirror component N", "N", from_one=True),
        Wording(
            "Flip",
            "A component's sign is arbitrary. Flipping mirrors it everywhere, and changes nothing "
            "else.",
            listed_as="Flipped",
        ),
    ] = ()
    # Where names and flips were given, once k or the rotation has changed since.
    namings: Annotated[tuple[Naming, ...], Meta(max_length=100), Trait.LOOKS] = ()
    least_loading: Annotated[
        float,
        Meta(ge=0.0, le=0.9),
        Option("--least-loading", "smaller loadings are hidden, and make no scale (0.3)", "X"),
        Wording(
            "Hide loadings under",
            "A variable counts towards a scale only if its loading is at least this large.",
            listed_as="Least loading",
        ),
        Trait.ANY_TABLE,
        Formerly(0.3),
    ] = 0.3
    confidence: Annotated[
        float,
        Meta(ge=0.5, le=0.9999),
        Option("--confidence", "of the outlier limits (0.95)", "P"),
        Wording("Confidence of the limits"),
    ] = 0.95
    compare: Annotated[
        str | None,  # None: the group that colours the plots, or else the first
        Option("--compare", "test whether this column's groups differ", "COL"),
        Wording("Compare the groups of"),
        Formerly(None),
    ] = None
    within: Annotated[
        str | None,
        Option("--within", "compare only rows that are alike in this column", "COL"),
        Wording(
            "Within",
            "For pairs, subjects or batches: only rows that have the same value here are held "
            "against each other, so the differences between those do not count. A subject whose "
            "rows are all in one group counts once.",
            listed_as="Compared within",
        ),
        Formerly(None),
    ] = None
    cluster_count: Annotated[
        Annotated[int, Meta(ge=1, le=24)] | Literal["auto"] | None,
        Option("--clusters", "cut the rows into N, or 'auto' to find clusters", "N", word="auto"),
        Wording("Clusters"),
        Formerly(None),
        Trait.ANY_TABLE,
    ] = None
    cluster_method: Annotated[
        Literal["kmeans", "ward"],
        Option("--cluster-method", "(kmeans)"),
        Wording(
            "Cluster method",
            "k-means gives each row to the nearest of some centres. Ward's linkage joins the "
            "closest rows step by step.",
            {"kmeans": "k-means", "ward": "Ward's linkage"},
        ),
        Formerly("kmeans"),
        Trait.ANY_TABLE,
    ] = "kmeans"
    rank_by: Annotated[
        Whole | None,
        Option("--rank-by", "rank the rows by component N, as an index", "N", from_one=True),
        Wording("Rank by", listed_as="Ranked by"),
        Formerly(None),
    ] = None
    # Where the ranking has stood, under each rotation and k, since it was chosen or refitted.
    rankings: Annotated[tuple[Naming, ...], Meta(max_length=100), Trait.LOOKS] = ()
    rank_ends: Annotated[int, Meta(ge=3, le=15), Wording("Rows at each end"), Trait.LOOKS] = 8
    whole_report: Annotated[
        bool,
        Option("--whole-report", "put every topic that applies in the report and methods text"),
        Formerly(True),
        Trait.ANY_TABLE,
    ] = False
    # By title, the topics that the user put in the report or took out.
    report_topics: Annotated[Mapping[str, bool], Trait.LOOKS, Trait.ANY_TABLE] = field(
        default_factory=dict
    )
    # Each name with its rows, as `analysis/row_sets.py` packs them.
    cluster_names: RowSets = field(default_factory=dict)
    saved_groups: RowSets = field(default_factory=dict)
    # Where each named cluster stood in their order, which gives it its colour.
    cluster_places: Annotated[Mapping[str, Whole], Trait.NO_OPTION, Formerly({})] = field(
        default_factory=dict
    )
