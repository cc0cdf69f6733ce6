"""The block of sample columns that was asked for or is likeliest, and what to say of the others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pca_explorer.choices import EVERY_COLUMN
from pca_explorer.notice import InputError, Notice, Remedy, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.shapes.blocks import ALIKE, PLAIN, WIDER, SampleBlock
from pca_explorer.tables.shapes.titles import words

_LABELS = {
    ALIKE: "The likeliest columns",
    PLAIN: "The columns with plain names",
    WIDER: "The unlike columns too",
    EVERY_COLUMN: "Every column of numbers",
}


def chosen_block(
    blocks: Sequence[SampleBlock], name: str | None, titles: Sequence[str]
) -> SampleBlock:
    """The last of `blocks` has every column. Other words stand for the titles that hold them."""
    if name is None:
        return blocks[0]
    for block in blocks:
        if words(block.name) == words(name):
            return block
    if name in _LABELS:  # as used for another file, in which more needed telling apart
        return replace(blocks[0], name=name)
    holding = [at for at in blocks[-1].columns if name.casefold() in titles[at].casefold()]
    if not holding:
        raise _no_such_block(name, blocks)
    return SampleBlock(name, np.array(holding))


def block_label(name: str) -> str:
    return _LABELS.get(name, name)


def take(block: SampleBlock) -> Remedy:
    return Remedy(f"Use {_spoken(block.name)}", {"sample_block": block.name})


def block_doubts(
    block: SampleBlock, blocks: Sequence[SampleBlock], titles: Sequence[str], chosen: bool
) -> list[Notice]:
    others = [each for each in blocks if not np.array_equal(each.columns, block.columns)]
    rivals = [_spoken(each.name) for each in others if each.name not in (WIDER, EVERY_COLUMN)]
    extra = np.setdiff1d(block.columns, blocks[0].columns)
    if block.unsure:
        unsure = listing([titles[column] for column in block.unsure])
        message = f"Not taken as samples, because their numbers are unlike the others': {unsure}."
    elif len(extra) and block.name in (WIDER, EVERY_COLUMN):
        extras = listing([titles[column] for column in extra])
        message = f"Taken as samples, though they seem to describe the rows: {extras}."
    elif rivals:
        message = f"The file has several sets of columns. The samples are {_spoken(block.name)}, "
        message += f"and could also be {listing(rivals)}."
    else:
        return []
    return [
        Notice("sample-block", reading.severity(not chosen), message, tuple(map(take, others[:4])))
    ]


def _spoken(name: str) -> str:
    return _LABELS[name].lower() if name in _LABELS else reading.quote(name)


def _no_such_block(name: str, blocks: Sequence[SampleBlock]) -> InputError:
    message = f"No column of numbers has {reading.quote(name)} in its name. Choose other samples."
    return InputError("bad-option", message, *map(take, blocks[:4]))
