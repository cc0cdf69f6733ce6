"""Which columns of a feature table are its samples. The other numbers describe the features."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.tables.guesses.vocabulary import LIMIT_WORD
from pca_explorer.tables.shapes.likeness import SAME_SCALE, likeness, telling_rows
from pca_explorer.tables.shapes.titles import is_year, words

ALIKE, WIDER, PLAIN = "samples", "wider", "plain"

_FEWEST_ROWS = 8  # to judge a column by its values
# What programs report once for each sample, from the least to the most likely to be wanted.
_QUANTITIES = (
    r"status|charge|fwhm|duration|start|end|rt|retention|m\W?z|coverage|experiment|found|score|"
    r"ratios?|cv|pval(?:ue)?|detection|psms?|peptides",
    r"counts?|reads|spectra",
    r"height|ibaq|[fr]pkm",
    r"intensity|intensities|area|abundances?|quantity|signal|tpm|cpm",
)
_BETTER = r"(?:max)?lfq|normali[sz]ed|norm|corrected"
_MODIFIERS = r"peak|raw|reporter|razor|unique|sequence|spectral|ms|time|scaled|grouped|log2|avg"
_WORD = rf"(?:{'|'.join(_QUANTITIES)}|{_BETTER}|{_MODIFIERS})"
_QUANTITY = re.compile(rf"(?i)(?<![^\W_]){_WORD}(?:[\W_]+{_WORD})*(?![^\W_])")

# Worked out from the samples, or set beside them, and so on their scale.
_SUMMARY = re.compile(
    r"\b(mean|basemean|average|ave ?expr|median|stdev|mittelwert|moyenne|promedio|combined"
    rf"|{LIMIT_WORD}|guideline)\b"
)
_SUMMARY_IF_LONE = re.compile(r"\b(total|sum|summe|avg|max|maximum|minimum|sd|std|sem|cv|rsd)\b")
_DESCRIPTION = re.compile(
    r"\b(ids?|geneid|entrez\w*|taxid|index|number|chr|chrom\w*|start|end|stop|pos|position|strand"
    r"|length|width|gc|m z|mz(med|min|max)?|mass|mw|weight|kda|rt(med|min|max)?|retention|ri|ccs"
    r"|charge|npeaks|score|coverage|peptides|psms|confidence|[pq] ?val(ue)?|padj|fdr|pep|stat"
    r"|log ?2? ?(fc|fold|cpm)\w*|fold|lfc ?se|gweight|fill|similarity|dot product)\b"
)
_CONTROL = re.compile(r"\b(blank|blk|qc|control|ctrl|neg|ntc|mock|pool)")


@dataclass(frozen=True)
class SampleBlock:
    name: str
    columns: Indices
    unsure: Sequence[int] = ()  # left out for their values alone


def find_blocks(
    titles: Sequence[str], values: Floats, among: Indices, by_values: bool = True
) -> list[SampleBlock]:
    """The sets of columns that may be the samples, the likeliest first."""
    if parallel := _parallel_blocks(titles, among):
        return parallel
    names = [titles[column] for column in among]
    years = np.array([*map(is_year, names)])
    if years.sum() > max(2, len(names) / 2):
        return [SampleBlock(ALIKE, among[years])]
    top = telling_rows(values)[:, among]
    named, unlike = _not_samples(names, top if by_values and len(top) >= _FEWEST_ROWS else None)
    if (named | unlike).all():
        return [SampleBlock(ALIKE, among)]
    likeliest = SampleBlock(ALIKE, among[~named & ~unlike], among[unlike].tolist())
    return [likeliest, SampleBlock(WIDER, among[~named])][: 1 + bool(unlike.any())]


def describes_features(title: str) -> bool:
    return bool(_DESCRIPTION.search(words(title)))


def names_quantity(title: str) -> bool:
    return bool(_split(title)[0])


def stem(title: str) -> str:
    """The same for "ctl_1" and "ctl_12"."""
    return re.sub(r"[\d\W_]+", "", title).lower()


def sample_labels(titles: Sequence[str]) -> list[str]:
    """Without the folder, and the words for what was measured, if they all have the same."""
    labels = list(titles)
    quantities = {_split(title)[0] for title in titles}
    if len(quantities) == 1 and "" not in quantities:
        shorter = [_split(title)[1] for title in titles]
        if not all(label.isdecimal() for label in shorter):  # "Area 1" is a better name than "1"
            labels = shorter
    if all(re.search(r"[/\\].*\.[^\W\d]\w*$", label) for label in labels):
        paths = [re.split(r"[/\\]", label) for label in labels]
        shared = len([*takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))])
        labels = [path[-1] for path in paths]
        if len(set(labels)) < len(labels):  # each sample has a folder instead
            labels = ["/".join(path[shared:]) for path in paths]
    return labels if all(labels) and len(set(labels)) == len(set(titles)) else list(titles)


def _split(title: str) -> tuple[str, str]:
    """ "LFQ intensity ctl_1" as "LFQ intensity" and "ctl_1"."""
    title = re.sub(r"\s*\[%\]$", "", title)
    found = [
        each
        for each in _QUANTITY.finditer(title)
        if _rank(each[0]) and not (each.start() and title[each.end() :].strip(" .)]"))
    ]
    if not found:
        return "", title
    match = max(found, key=lambda each: _rank(each[0]))
    quantity = match[0] + ")" * (match[0].count("(") > match[0].count(")"))
    return quantity, title[: match.start()].rstrip(" ._:-([") + title[match.end() :].strip(
        " ._:-)]"
    )


def _rank(quantity: str) -> int:
    """0 if no word in it names a quantity. Its weakest word counts: a ratio of areas is a ratio."""
    parts = re.sub(r"[\W_]+", " ", quantity.lower())
    kinds = (at for at, each in enumerate(_QUANTITIES, 1) if re.search(rf"\b({each})\b", parts))
    rank = 4 * next(kinds, 0)
    if not rank:
        return 0
    return rank + 2 * bool(re.search(_BETTER, parts)) - bool(re.search("grouped|raw|scaled", parts))


def _parallel_blocks(titles: Sequence[str], among: Indices) -> list[SampleBlock]:
    """Several quantities for the same samples, as MaxQuant reports intensities and counts."""
    sets: dict[str, dict[int, str]] = defaultdict(dict)
    for column in among.tolist():
        quantity, sample = _split(titles[column])
        if sample and not _SUMMARY.search(words(sample)):
            sets[quantity][column] = words(sample).removesuffix(" total")
    uses = Counter(sample for each in sets.values() for sample in set(each.values()))
    blocks = []
    for quantity, samples in sets.items():
        shared = [column for column, sample in samples.items() if uses[sample] > 1]
        if len(shared) > 1:
            # A sample that one set lacks is still a sample. Beside bare names stand descriptions.
            blocks.append(
                SampleBlock(quantity or PLAIN, np.array([*samples] if quantity else shared))
            )
    most = max((len(block.columns) for block in blocks), default=0)
    if len(blocks) < 2 or len(sets.get("", ())) > 2 * most + 20:
        return []
    bare = _rank("counts") + 1

    def merit(block: SampleBlock) -> tuple[bool, int]:
        rank = bare if block.name == PLAIN else _rank(block.name)
        return len(block.columns) > 2 and rank >= _rank("counts"), rank

    return sorted(blocks, key=merit, reverse=True)


def _not_samples(titles: Sequence[str], values: Floats | None) -> tuple[Mask, Mask]:
    """The columns whose titles, or else whose values alone, set them apart from the samples."""
    spoken = [words(title) for title in titles]
    stems = [stem(title) for title in titles]
    uses = Counter(stems)
    lone = np.array([uses[each] == 1 for each in stems])

    def titled(pattern: re.Pattern[str]) -> Mask:
        return np.array([bool(pattern.search(each)) for each in spoken])

    summary = titled(_SUMMARY) | (titled(_SUMMARY_IF_LONE) & lone)
    # Among the samples, "Max" is a person and "SD" a state.
    amid = _between(~summary & ~titled(_DESCRIPTION))
    summary &= ~(amid & np.isin(spoken, ("max", "sd")))
    description = titled(_DESCRIPTION) & lone
    quantities = [_split(title)[0] if _split(title)[1] else "" for title in titles]
    ranked = sorted(Counter(quantities).items(), key=lambda each: -_rank(each[0]))
    quantity, members = ranked[0]
    marked = np.array([each == quantity for each in quantities]) & (members > 2 and bool(quantity))
    if _rank(quantity) < _rank("height"):  # counts and scores also stand beside bare samples
        marked[:] = False
    description &= ~marked
    free = ~summary & ~description
    unlike = np.zeros(len(titles), bool)
    if values is None or free.sum() < 2:
        return ~free, unlike

    kept = marked & free if (marked & free).sum() > 2 else _core(values, free)
    strange, far, agreeing = _against(values, kept)
    # A sample may well be called "Start" or "End", but then it is like the others.
    named = summary | (description & (far | ~agreeing))
    inside = _between(kept)
    kin = np.isin(stems, [each for each, keep in zip(stems, kept, strict=True) if keep])
    safe = kept | kin | titled(_CONTROL)
    unlike = ~named & ~safe & (far | (strange & lone & ~inside))
    if marked.any():
        named, unlike = named | (unlike & lone), unlike & ~lone
    return named | _derived(values, ~named & ~unlike), unlike


def _between(chosen: Mask) -> Mask:
    """From the first chosen column to the last."""
    return np.asarray(
        np.logical_or.accumulate(chosen) & np.logical_or.accumulate(chosen[::-1])[::-1]
    )


def _core(values: Floats, free: Mask) -> Mask:
    core = free.copy()
    core[free] = likeness(values[:, free]).core()
    return core


def _against(values: Floats, samples: Mask) -> tuple[Mask, Mask, Mask]:
    """The columns that are strange beside the samples, far off their scale, or just like them."""
    alike = likeness(values, np.flatnonzero(samples))
    usual, apart = alike.usual_agreement(samples), alike.apart.min(axis=1)
    agreement = alike.agreement.mean(axis=1)
    strange = (apart > SAME_SCALE / 2) & (agreement < usual / 2 - 0.05) & (usual > 0.3)
    off = np.abs(alike.sizes - np.median(alike.sizes[samples])) > 1.5
    return strange, off & (apart > 2 * SAME_SCALE), (agreement > 0.7) & (apart < SAME_SCALE)


def _derived(values: Floats, samples: Mask) -> Mask:
    """A first or last column that is the sum or the mean of the others, whatever it is called."""
    found, at = np.zeros(len(samples), bool), np.flatnonzero(samples)
    for edge in at[[0, -1]] if len(at) > 3 else ():
        others = np.nan_to_num(values[:, at[at != edge]])
        slack = 0.02 * others.std(axis=1)
        for result in (others.sum(axis=1), others.mean(axis=1)):
            found[edge] |= np.mean(np.abs(values[:, edge] - result) < slack) > 0.8
    return found
