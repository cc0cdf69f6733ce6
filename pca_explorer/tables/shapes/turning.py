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
from pca_explorer.tables.cells import TopRows, read_cells, stack
from pca_explorer.tables.grid import Block, Grid, sample_rows
from pca_explorer.tables.guesses.roles import named_like_codes
from pca_explorer.tables.shapes import features
from pca_explorer.tables.shapes.blocks import ALIKE, WIDER, SampleBlock, find_blocks, sample_labels
from pca_explorer.tables.shapes.finishing import finishing
from pca_explorer.tables.shapes.titles import SPECTRAL_AXIS, distinct_titles, words
from pca_explorer.tables.shapes.whole import Whole, read_whole, spelled, trimmed

_NAMING = re.compile(
    r"(?i)\W*(genes?|probes?(et)?|id_ref|transcript|proteins?|metabolites?|compounds?|features?"
    r"|variables?|parameters?|analytes?|otu|asv|taxon|wave(length|number)s?|raman shift|m/z|ppm|nm)"
    r"([\W_]*(id|name|symbol)s?|\W.*)?|.*\b(id|year|time)\b.*"
)
_MOST_CODES = 10
_IN_ROWS = Remedy("Samples are in rows", {"samples_in": "rows"})


def turn(grid: Grid, sure: bool = True) -> Grid:
    """Each sample's column becomes a row. Rows of text, such as classes, become columns."""
    limits.COLUMNS.check(len(grid.places.numbers), "Turned on its side, this table")
    options, titles = grid.options, distinct_titles(grid.names)
    used = grid.sample.kinds.any(axis=0) | np.array([bool(name) for name in grid.names])
    numeric, first = possible_samples(grid), int(used.argmax())
    numeric &= np.array(titles) != options.feature_names
    if not options.keep_flagged:
        numeric &= ~np.array([*map(features.is_flag, titles)])
    if not numeric.any():
        raise _nothing_to_turn()
    # A sample of many gaps may have nothing in the first rows.
    late = used & ~grid.sample.kinds.any(axis=0) & (options.sample_block != EVERY_COLUMN)
    late &= ~np.array([*map(features.is_flag, titles)]) & (
        np.array(titles) != options.feature_names
    )
    whole = read_whole(grid, numeric | late, used & ~numeric)
    numeric |= late & (np.isfinite(whole.values).mean(axis=0) > 0.05)

    blocks = _blocks(grid, whole.values, np.flatnonzero(numeric), first)
    block = _chosen(blocks, options.sample_block, grid.names)
    texts = {titles[at]: trimmed(text) for at, text in whole.texts.items() if not numeric[at]}
    naming = _naming(grid, texts, titles, first)
    names = whole.texts[titles.index(naming)] if naming else pl.Series([""] * len(whole.values))
    flags = features.flagged(texts, len(names))
    kept = np.ones(len(names), bool)
    if flags and not options.keep_flagged:
        kept &= ~np.logical_or.reduce([*flags.values()])
    if not options.first_guesses:  # such as the line that ends a GEO matrix
        remarks = names.str.contains(r"^[!#]").fill_null(False).to_numpy()
        kept[remarks] &= np.isfinite(whole.values[remarks]).any(axis=1)
    if not kept.any():
        raise _nothing_to_turn()

    labels = [grid.names[column] for column in block.columns]
    labels = labels if block.name == EVERY_COLUMN else sample_labels(labels)
    turned = _turned_grid(grid, whole, kept, block.columns, labels, names.fill_null(""))
    others = [titles[at] for at in np.setdiff1d(np.flatnonzero(used), block.columns)]
    told = _turned(labels, naming, [title for title in others if title != naming], sure)
    doubts = [] if options.first_guesses else _about_block(block, blocks, titles)
    if not doubts and len(block.columns) < len(blocks[-1].columns):
        told = replace(told, remedies=(*told.remedies, _take(blocks[-1])))
    notices = [told, *doubts]
    if flags:
        notices.append(features.flagged_notice(flags, options.keep_flagged))
    roles: dict[str, Role] = {}
    if not options.first_guesses:
        top = np.flatnonzero(kept)[: 10 * _MOST_CODES]
        values = whole.values[np.ix_(top, block.columns)]
        classes = _coded_classes(names.gather(top).fill_null("").to_list(), values)
        roles = dict.fromkeys(classes, "group")
        notices += [_classes(classes)] if classes else []
        roles |= {"Sample": "label"} if any(labels) else {}
    # "Every column" is no other choice where all are samples.
    distinct = blocks[: len(blocks) - np.array_equal(blocks[0].columns, blocks[-1].columns)]
    offers = {"sample_block": [each.name for each in distinct], "feature_names": others}
    return replace(
        turned,
        options=replace(options, sample_block=block.name, feature_names=naming, spread=False),
        notices=[*grid.notices, *notices],
        finish=finishing(roles, offers),
    )


def possible_samples(grid: Grid) -> Mask:
    """Columns with numbers in the rows that are mostly numbers, but for a first that names them."""
    sample = grid.sample
    rows = sample.numbers.sum(axis=1) >= sample.numbers.sum(axis=1).max() / 2
    numbers, strays = sample.numbers[rows].sum(axis=0), sample.words[rows].sum(axis=0)
    numeric = np.asarray((numbers >= strays) & (numbers > 0))
    first = next((at for at, name in enumerate(grid.names) if name or sample.kinds[:, at].any()), 0)
    numeric[first] &= not _is_axis(grid.names[first], sample.values[:, first], grid)
    return numeric


def is_ordered(values: Floats) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return len(steps) > 3 and bool((steps > 0).all() or (steps < 0).all())


def _is_axis(name: str, values: Floats, grid: Grid) -> bool:
    """Whether a first column of numbers names the variables, as wavelengths do."""
    titled = _NAMING.fullmatch(name) or (not name and any(grid.names))
    if not grid.options.first_guesses:
        titled = titled or re.search(r"\b(id|geneid|entrez\w*)\b", words(name)) is not None
    return bool(titled or is_ordered(values) or grid.sample.words[:, 0].any())


def _blocks(grid: Grid, values: Floats, numeric: Indices, first: int) -> list[SampleBlock]:
    # Spectra may differ in any way. The masses of peaks stand beside other descriptions.
    title = words(grid.names[first])
    spectra = SPECTRAL_AXIS.fullmatch(title) and not title.startswith("m z")
    found = find_blocks(grid.names, values, numeric, by_values=not spectra)
    return [*found, SampleBlock(EVERY_COLUMN, numeric)]


def _chosen(blocks: Sequence[SampleBlock], name: str | None, titles: Sequence[str]) -> SampleBlock:
    """Any other words stand for the columns whose titles hold them."""
    for block in blocks:
        if name is None or words(block.name) == words(name):
            return block
    assert name is not None
    if name in (ALIKE, WIDER):  # as used for another file, in which more needed telling apart
        return replace(blocks[0], name=name)
    holding = [at for at in blocks[-1].columns if name.casefold() in titles[at].casefold()]
    if not holding:
        raise _no_such_block(name, blocks)
    return SampleBlock(name, np.array(holding))


def _naming(
    grid: Grid, texts: Mapping[str, pl.Series], titles: list[str], first: int
) -> str | None:
    chosen = grid.options.feature_names
    if chosen is not None and chosen not in texts:
        raise _no_such_column(chosen, [*texts])
    if chosen is not None or grid.options.first_guesses:
        return chosen or (titles[first] if titles[first] in texts else None)
    numbered = grid.sample.numbers[:, first].sum() > grid.sample.words[:, first].sum()
    candidates = {title: text for title, text in texts.items() if not features.is_flag(title)}
    return features.naming_column(candidates, titles[first] if numbered else None)


def _turned_grid(
    grid: Grid, whole: Whole, kept: Mask, samples: Indices, labels: list[str], names: pl.Series
) -> Grid:
    """Only the rows that hold more than plain numbers go through text."""
    mark, lead = grid.decimal.mark, int(any(labels))
    values = whole.values[np.ix_(kept, samples)]
    columns = pl.DataFrame(values, orient="col", nan_to_null=True).get_columns()
    height = min(len(samples), sample_rows(lead + len(columns)))
    top = np.pad(values[:, :height].T, ((0, 0), (lead, 0)))
    text, starts = spelled(top.ravel(), mark), np.arange(height) * top.shape[1]
    if kept[whole.odd].any():
        odd = (np.cumsum(kept) - 1)[whole.odd[kept[whole.odd]]]
        cells = whole.odd_cells[:, samples].filter(kept[whole.odd])
        for at, column in zip(odd, cells.transpose().get_columns(), strict=True):
            columns[at] = column.alias(columns[at].name)
        text.scatter((starts[:, None] + lead + odd).ravel(), stack(cells[:, :height]))
    if lead:
        columns.insert(0, pl.Series("sample", labels))
        text.scatter(starts, labels[:height])
    frame, titles = pl.DataFrame(columns), names.filter(kept).to_list()
    rows = np.asarray(grid.places.numbers)[: len(kept)][kept]
    return replace(
        grid,
        names=["Sample"] * lead + titles,
        sample=TopRows.of(read_cells(text, mark, grid.options.missing_codes), frame.width),
        places=reading.Places("column", samples + 1),
        blocks=lambda _: [Block(frame)],
        column_places=reading.Places("row", np.append(rows[:lead] - 1, rows)),
        unit_rows=0,
    )


def _coded_classes(titles: Sequence[str], values: Floats) -> list[str]:
    """The first rows, while they are codes for groups. Those named so are known anyway."""
    found, named = [], named_like_codes(titles[:_MOST_CODES])
    below = values[_MOST_CODES:]
    measured = below.size > 0 and np.mean(below % 1 > 0) > 0.5
    for title, row, is_named in zip(titles, values[:-2], named, strict=False):
        codes, uses = np.unique(row[~np.isnan(row)], return_counts=True)
        few = 1 < len(codes) <= min(_MOST_CODES, len(row) / 2) and not (codes % 1).any()
        if len(codes) and not (few and (is_named or (measured and uses.min() > 1))):
            break
        if len(codes) and title.strip() and not is_named:
            found.append(title.strip())
    return found


def _turned(
    labels: Sequence[str], naming: str | None, left_out: Sequence[str], sure: bool
) -> Notice:
    which = f" ({listing(labels, 3)})" if any(labels) else ""
    message = f"Each of {count(len(labels), 'column')}{which} was taken as a sample, and each row "
    message += f"as a variable, named by {reading.quote(naming)}." if naming else "as a variable."
    if left_out:
        message += f" Not taken as samples: {listing(left_out, 8)}."
    return Notice("turned", reading.severity(not sure), message, (_IN_ROWS,))


def _about_block(
    block: SampleBlock, blocks: Sequence[SampleBlock], titles: Sequence[str]
) -> list[Notice]:
    others = [each for each in blocks if not np.array_equal(each.columns, block.columns)]
    rivals = [each.name for each in others if each.name not in (WIDER, EVERY_COLUMN)]
    extra = np.setdiff1d(block.columns, blocks[0].columns)
    if block.unsure:
        unsure = listing([titles[column] for column in block.unsure])
        message = f"Not taken as samples, because their numbers are unlike the others': {unsure}."
    elif len(extra) and block.name in (WIDER, EVERY_COLUMN):
        extras = listing([titles[column] for column in extra])
        message = f"Taken as samples, though they seem to describe the rows: {extras}."
    elif rivals:
        message = f"The file has several sets of columns. {reading.quote(block_label(block.name))} "
        message += f"was analysed, and not {reading.quoted([*map(block_label, rivals)])}."
    else:
        return []
    return [Notice("sample-block", "warning", message, tuple(map(_take, others[:4])))]


def _take(block: SampleBlock) -> Remedy:
    label = block_label(block.name)
    label = f"Use {reading.quote(label) if label == block.name else label.lower()}"
    return Remedy(label, {"sample_block": block.name})


def block_label(name: str) -> str:
    known = {
        ALIKE: "The likeliest columns",
        WIDER: "The unlike columns too",
        EVERY_COLUMN: "Every column of numbers",
    }
    return known.get(name, name)


def _classes(names: Sequence[str]) -> Notice:
    message = f"Not analysed, as codes for groups above the measurements: {listing(names)}."
    return Notice("class-rows", "warning", message, (reading.as_variables(names),))


def _nothing_to_turn() -> InputError:
    message = "No column holds numbers, so the samples cannot be in columns."
    return InputError("nothing-to-turn", message, _IN_ROWS)


def _no_such_block(name: str, blocks: Sequence[SampleBlock]) -> InputError:
    return InputError(
        "bad-option",
        f"No column of numbers has {reading.quote(name)} in its name. Choose other samples.",
        *map(_take, blocks[:4]),
    )


def _no_such_column(name: str, others: Sequence[str]) -> InputError:
    return InputError(
        "bad-option",
        f"There is no column called {reading.quote(name)} to name the rows by.",
        *(Remedy(f"Use {reading.quote(each)}", {"feature_names": each}) for each in others[:3]),
        Remedy("Find the names", {"feature_names": None}),
    )
