"""A table whose samples stand in columns, turned so that each is a row."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from pca_explorer import limits
from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.choices import EVERY_COLUMN, Role
from pca_explorer.notice import InputError, Notice, Remedy, count, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cells import GAP_PATTERN, UNSTATED, TopRows, read_cells, stack
from pca_explorer.tables.grid import ArrayBlock, Grid, sample_height
from pca_explorer.tables.shapes import features, sample_rows
from pca_explorer.tables.shapes.block_choice import block_doubts, chosen_block, take
from pca_explorer.tables.shapes.blocks import SampleBlock, find_blocks, sample_labels
from pca_explorer.tables.shapes.finishing import described
from pca_explorer.tables.shapes.titles import SPECTRAL_AXIS, distinct_titles, words
from pca_explorer.tables.shapes.whole import Whole, read_whole, spelled, trimmed

_NAMING = re.compile(
    r"(?i)\W*(genes?|probes?(et)?|id_ref|transcript|proteins?|metabolites?|compounds?|features?"
    r"|variables?|parameters?|analytes?|otu|asv|taxon|wave(length|number)s?|raman shift|m/z|ppm|nm)"
    r"([\W_]*(id|name|symbol)s?|\W.*)?|.*\b(id|year|time)\b.*"
)
_MANY_FEATURES = 20
_IN_ROWS = Remedy("Samples are in rows", {"samples_in": "rows"})


def turn(grid: Grid, sure: bool = True) -> Grid:
    """Each sample's column becomes a row. Rows of text, such as classes, become columns."""
    limits.COLUMNS.check(len(grid.places.numbers), "Turned on its side, this table")
    options, titles = grid.options, distinct_titles(grid.names)
    used = grid.sample.kinds.any(axis=0) | np.array([bool(name) for name in grid.names])
    whole, numeric = _read(grid, titles, used)
    above = [] if options.first_guesses else grid.above()
    headings = sample_rows.with_quantities(grid.names, above)
    first = axis_place(grid) or int(used.argmax())
    blocks = _blocks(headings, whole.values, np.flatnonzero(numeric), first)
    block = chosen_block(blocks, options.sample_block, headings)

    texts = {titles[at]: trimmed(text) for at, text in whole.texts.items() if not numeric[at]}
    naming = _naming(grid, texts, titles, first)
    names = whole.texts[titles.index(naming)] if naming else pl.Series([""] * len(whole.values))
    kept, flagged = features.real_features(texts, names, whole.values, options)
    if not kept.any():
        raise _nothing_to_turn()
    labels = [headings[column] for column in block.columns]
    labels = labels if block.name == EVERY_COLUMN else sample_labels(labels)
    over = sample_rows.described_above(above, grid.names, block.columns)
    leading = ({"Sample": labels} if any(labels) else {}) | over
    if not options.first_guesses:
        gaps = (*dict.fromkeys([*options.missing_codes, *_words_for_gaps(whole, block.columns)]),)
        grid = replace(grid, options=(options := replace(options, missing_codes=gaps)))
    turned = _turned_grid(grid, whole, kept, block.columns, leading, names.fill_null(""))

    others = [titles[at] for at in np.setdiff1d(np.flatnonzero(used), block.columns)]
    named_by = naming if naming and grid.names[titles.index(naming)] else None
    told = _turned(labels, named_by, [title for title in others if title != naming], sure)
    chosen = options.sample_block is not None
    doubts = [] if options.first_guesses else block_doubts(block, blocks, titles, chosen)
    if not doubts and len(block.columns) < len(blocks[-1].columns):
        told = replace(told, remedies=(*told.remedies, take(blocks[-1])))
    earlier = [each for each in grid.notices if not (over and each.code == "rows-above")]
    top = np.flatnonzero(kept)[: 10 * sample_rows.MOST_CODES]
    roles, about = _describing(leading, names.gather(top), whole.values[np.ix_(top, block.columns)])
    if options.first_guesses:
        roles, about = {}, []
    # "Every column" is no other choice where all are samples.
    distinct = blocks[: len(blocks) - np.array_equal(blocks[0].columns, blocks[-1].columns)]
    offers = {"sample_block": [each.name for each in distinct], "feature_names": others}
    return replace(
        turned,
        options=replace(options, sample_block=block.name, feature_names=naming, spread=False),
        notices=[*earlier, told, *doubts, *flagged, *about],
        finish=lambda table: described(table, roles, offers),
    )


def _read(grid: Grid, titles: Sequence[str], used: Mask) -> tuple[Whole, Mask]:
    """All cells, and the columns that might be samples."""
    options, empty = grid.options, ~grid.sample.kinds.any(axis=0)
    free = np.array([title not in (options.feature_names, *grid.not_samples) for title in titles])
    if not options.first_guesses:
        free &= ~np.array([*map(features.is_flag, titles)])
    numeric = possible_samples(grid) & free
    if not numeric.any():
        raise _nothing_to_turn()
    # A sample of many gaps may have nothing in the first rows.
    late = used & empty & free & (not options.first_guesses)
    whole = read_whole(grid, numeric | late, used & ~numeric)
    late[late] = np.isfinite(whole.values[:, late]).mean(axis=0) > 0.05
    return whole, numeric | late


def _words_for_gaps(whole: Whole, samples: Indices) -> list[str]:
    """A word such as "Filtered" among the numbers of many features does not make them text."""
    if len(whole.odd) < _MANY_FEATURES:
        return []
    numbers = np.isfinite(whole.values[np.ix_(whole.odd, samples)])
    cells = whole.odd_cells[:, samples].filter(np.asarray(numbers.any(axis=1))).head(1000)
    found = pl.DataFrame({"word": trimmed(stack(cells))}).with_row_index("row")
    word = pl.col("word")
    found = found.filter(
        word.str.contains(r"^\pL[\pL ]+$"), ~word.str.contains(f"{GAP_PATTERN}|{UNSTATED}|(?i)^inf")
    )
    rows = found.group_by("word").agg((pl.col("row") % max(1, len(cells))).n_unique())
    return sorted(rows.filter(pl.col("row") >= _MANY_FEATURES)["word"])


def _describing(
    leading: Mapping[str, list[str]], names: pl.Series, values: Floats
) -> tuple[dict[str, Role], list[Notice]]:
    """The roles of what is known about the samples. `names` and `values` are of the first rows."""
    classes = sample_rows.coded_classes(names.fill_null("").to_list(), values)
    roles: dict[str, Role] = dict.fromkeys(classes, "group")
    for title, cells in leading.items():
        few = len(set(cells)) <= len(cells) / 2
        roles[title] = "label" if title == "Sample" else "group" if few else "ignored"
    above = [title for title in leading if title != "Sample"]
    notices = [sample_rows.above_notice(above)] if above else []
    return roles, [*notices, sample_rows.classes_notice(classes)] if classes else notices


def possible_samples(grid: Grid) -> Mask:
    """Columns with numbers in the rows that are mostly numbers, but for a first that names them."""
    sample = grid.sample
    rows = sample.numbers.sum(axis=1) >= sample.numbers.sum(axis=1).max() / 2
    numbers, strays = sample.numbers[rows].sum(axis=0), sample.words[rows].sum(axis=0)
    numeric = np.asarray((numbers >= strays) & (numbers > 0))
    first = next((at for at, name in enumerate(grid.names) if name or sample.kinds[:, at].any()), 0)
    numeric[first] &= not _is_axis(grid.names[first], sample.values[:, first], grid)
    numeric[1:2] &= not axis_place(grid)
    return numeric


def axis_place(grid: Grid) -> int:
    """1 if wavelengths follow an untitled counter, as pandas writes them. Or else 0."""
    if grid.options.first_guesses or len(grid.names) < 3 or grid.names[0]:
        return 0
    titled = SPECTRAL_AXIS.fullmatch(words(grid.names[1]))
    return int(bool(titled) and all(map(is_ordered, grid.sample.values[:, :2].T)))


def is_ordered(values: Floats) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return len(steps) > 3 and bool((steps > 0).all() or (steps < 0).all())


def _is_axis(name: str, values: Floats, grid: Grid) -> bool:
    """Whether a first column of numbers names the variables, as wavelengths do."""
    titled = _NAMING.fullmatch(name) or (not name and any(grid.names))
    if not grid.options.first_guesses:
        titled = titled or re.search(r"\b(id|geneid|entrez\w*|m ?z)\b", words(name)) is not None
    return bool(titled or is_ordered(values) or grid.sample.words[:, 0].any())


def _blocks(
    titles: Sequence[str], values: Floats, numeric: Indices, first: int
) -> list[SampleBlock]:
    # Spectra may differ in any way. The masses of peaks stand beside other descriptions.
    title = words(titles[first])
    spectra = SPECTRAL_AXIS.fullmatch(title) and not title.startswith("m z")
    found = find_blocks(titles, values, numeric, by_values=not spectra)
    return [*found, SampleBlock(EVERY_COLUMN, numeric)]


def _naming(
    grid: Grid, texts: Mapping[str, pl.Series], titles: list[str], first: int
) -> str | None:
    chosen = grid.options.feature_names
    if chosen is not None and chosen not in texts:
        raise _no_such_column(chosen, [*texts])
    if chosen is not None or grid.options.first_guesses:
        return chosen or (titles[first] if titles[first] in texts else None)
    if axis_place(grid):
        return titles[first]
    numbered = grid.sample.numbers[:, first].sum() > grid.sample.words[:, first].sum()
    candidates = {title: text for title, text in texts.items() if not features.is_flag(title)}
    return features.naming_column(candidates, titles[first] if numbered else None)


def _turned_grid(
    grid: Grid,
    whole: Whole,
    kept: Mask,
    samples: Indices,
    leading: Mapping[str, list[str]],
    names: pl.Series,
) -> Grid:
    """Only the rows that hold more than plain numbers go through text."""
    mark, lead = grid.decimal.mark, len(leading)
    values = np.full((lead + np.count_nonzero(kept), len(samples)), np.nan).T
    np.take(whole.values if kept.all() else whole.values[kept], samples, 1, values.T[lead:], "clip")
    height, width = min(len(samples), sample_height(values.shape[1])), values.shape[1]
    text, starts = spelled(values[:height].ravel(), mark), np.arange(height) * width
    texts = {at: pl.Series(about) for at, about in enumerate(leading.values())}
    if kept[whole.odd].any():
        odd = (np.cumsum(kept) - 1)[whole.odd[kept[whole.odd]]]
        cells = whole.odd_cells[:, samples].filter(kept[whole.odd])
        texts |= zip((lead + odd).tolist(), cells.transpose().get_columns(), strict=True)
        text.scatter((starts[:, None] + lead + odd).ravel(), stack(cells[:, :height]))
    for at, about in enumerate(leading.values()):
        text.scatter(starts + at, about[:height])
    block, titles = ArrayBlock(values, texts), names.filter(kept).to_list()
    rows = np.asarray(grid.places.numbers)[: len(kept)][kept]
    return replace(
        grid,
        names=[*leading, *titles],
        sample=TopRows.of(read_cells(text, mark, grid.options.missing_codes), width),
        places=reading.Places("column", samples + 1, leading.get("Sample", ())),
        blocks=lambda _: [block],
        column_places=reading.Places("row", np.append([rows[0] - 1] * lead, rows).astype(np.intp)),
        unit_rows=0,
    )


def _turned(
    labels: Sequence[str], naming: str | None, left_out: Sequence[str], sure: bool
) -> Notice:
    which = f" ({listing(labels, 3)})" if any(labels) else ""
    message = f"Each of {count(len(labels), 'column')}{which} was taken as a sample, and each row "
    message += f"as a variable, named by {reading.quote(naming)}." if naming else "as a variable."
    if left_out:
        message += f" Not taken as samples: {listing(left_out, 8)}."
    return Notice("turned", reading.severity(not sure), message, (_IN_ROWS,))


def _nothing_to_turn() -> InputError:
    message = "No column holds numbers, so the samples cannot be in columns."
    return InputError("nothing-to-turn", message, _IN_ROWS)


def _no_such_column(name: str, others: Sequence[str]) -> InputError:
    return InputError(
        "bad-option",
        f"There is no column called {reading.quote(name)} to name the rows by.",
        *(Remedy(f"Use {reading.quote(each)}", {"feature_names": each}) for each in others[:3]),
        Remedy("Find the names", {"feature_names": None}),
    )
