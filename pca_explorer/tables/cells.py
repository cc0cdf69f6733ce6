"""What one cell holds: a number however it is written, a gap, or a word."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_explorer.arrays import Floats, Mask
from pca_explorer.choices import Mark


class Kind(IntEnum):
    """From PLAIN on, the cell is a number."""

    EMPTY = 0
    GAP = 1  # a usual spelling of "missing"
    WORD = 2
    PLAIN = 3
    DRESSED = 4  # with a currency, thousands separators, brackets...
    DOUBTFUL = 5  # "1,234" taken as thousands, which the other decimal mark would read otherwise
    FOREIGN = 6  # only makes sense with the other decimal mark


OTHER_MARK: dict[Mark, Mark] = {".": ",", ",": "."}
PERCENT = 1  # in `Cells.symbols`; 0 is no symbol

GAP_PATTERN = (
    r"(?i)^(?:n/?a|n\.\s?a\.?|<na>|nan|nat|null|none|nil|missing|\(null\)|\(blank\)|\\n|k\.\s?a\.?"
    r"|\?+|\.{1,3}|…|\*+|:(?: [a-z]+)?|:?[-–—−]+:?|=+|_+"
    r"|#n/a|#nv|#[\pL/0¡¿_]+[!?]|#{3,}|err:\d+|-?1\.#(?:ind|qnan)0*)$"  # spreadsheet errors
)
CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|kr\.?|zł|Kč|円|元)"
_DRESSED = (
    rf"^'?(?<before>[-+(]? ?(?:{CURRENCY} ?)?[-+(]?)"
    r"(?<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?<exponent>[eE][-+]?[0-9]+|[dD][-+][0-9]+)?"
    rf"(?<after>[-)]? ?(?:{CURRENCY}|%|‰)?[-)]?)"
    r"(?: ?(?:±|\+/-) ?[0-9][0-9.,]*%? ?[a-zA-Z]{0,3})?"  # a mean's error and significance letters
    r"(?:[*†‡]+|(?: ?\[\w{1,3}\])+| [bdefnprsu]{1,3})?"  # footnotes and statistical offices' flags
    r"'?;*$"  # a spreadsheet that expected semicolons may pad each line with them
)
CONCENTRATION = (
    r"(?i:\pL{1,5}(?: \pL{1,5})? ?/ ?\d* ?\pL{1,4}[23²³]?|pp[mbt]|ntu|[mµμunp]g|cfu|mpn)"
)
_SIGN = r"(?:[<>]=?|[≤≥⩽⩾＜＞])"
_UNDETECTED = r"(?i:n\.? ?d\.?|b\.?d\.?l?\.?|blo?[qd]|l?lo[dq]|[mr]?[dr]l|u|not detected)"
# "<0.5", "ND<0.5", "ND (0.5)", "<LOD (0.5)" or "<0.5 U", before any unit.
_LIMIT = (
    rf"^(?:(?:{_UNDETECTED}[ ,:]*)?[(\[]?{_SIGN}"
    rf"|(?:< ?)?{_UNDETECTED} ?[(\[]|< ?{_UNDETECTED} ?[=:]?)"
    r"\s*([-−]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)? ?%?)"
)
_AFTER_LIMIT = rf" ?[)\]]?(?: ?\(?(?:U[A-Z]?|J|\*+|{_UNDETECTED})\)?)?$"
LIMIT = _LIMIT + _AFTER_LIMIT
_ANY_LIMIT = rf"{_LIMIT}(?: ?{CONCENTRATION})?{_AFTER_LIMIT}"
# These say that the value is low, but not how low. "n.d." may also mean "not determined".
UNSTATED = (
    r"(?i)^(?:[<≤] ?\pL[\pL. ]{0,11}|b\.?[dq]\.?l?\.?|blo?[qd]|n\.? ?[dn]\.?|l?lo[dq]|u\.?d\.?l\.?"
    r"|(?:not |non-?|un)detect\w*|below \w.*)$"
)
_LOOKALIKES = (
    {chr(ord(plain) + 0xFEE0): plain for plain in "0123456789.,+-%()"}  # full width
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0x966) for digit in range(10)}
    | dict.fromkeys("−–‒‐‑", "-")
    | dict.fromkeys("\u00a0\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff", "")
    | {"’": "'", "٫": "."}
)


@dataclass(frozen=True)
class Cells:
    """A run of cells. The arrays have one entry for each cell of `text`."""

    text: pl.Series
    kinds: NDArray[np.int8]
    values: Floats  # NaN unless a number
    symbols: NDArray[np.uint32]  # equal for cells with the same currency or percent sign
    limits: Mask | None = None  # the numbers that stand for a cell such as "<1.3"


def read_cells(text: pl.Series, mark: Mark, missing_codes: Sequence[str] = ()) -> Cells:
    """Read every cell. Plain numbers take a quick route, and only the others are taken apart."""
    cell = pl.col("text")
    plain = cell if mark == "." else cell.str.replace_many([".", ","], ["?", "."])
    quick = (
        text.to_frame("text")
        .select(cell.str.strip_chars().fill_null(""))
        .with_columns(value=plain.cast(pl.Float64, strict=False), empty=cell == "")
    )
    text, values = quick["text"], quick["value"].to_numpy(writable=True)
    kinds = np.where(quick["empty"].to_numpy(), np.int8(Kind.EMPTY), np.int8(Kind.PLAIN))
    symbols = np.zeros(len(text), np.uint32)

    rest = np.flatnonzero(np.isnan(values) & (kinds != Kind.EMPTY))
    if len(rest):
        others = text.gather(rest)
        gaps = (others.str.contains(GAP_PATTERN) | others.is_in(list(missing_codes))).to_numpy()
        kinds[rest] = np.where(gaps, Kind.GAP, Kind.WORD)
        others = others.str.replace_many(_LOOKALIKES).str.replace("∞", "9e999")
        dressed = others.str.contains(_DRESSED).to_numpy() & ~gaps
        if dressed.any():
            at = rest[dressed]
            values[at], kinds[at], symbols[at] = _undress(others.filter(dressed), mark)
    return Cells(text, kinds, values, symbols)


def _undress(text: pl.Series, mark: Mark) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values, kinds and symbols of cells that match _DRESSED."""
    digits, signs, other = pl.col("digits"), pl.col("signs"), OTHER_MARK[mark]
    own, foreign = pl.col("own"), pl.col("foreign")

    def bare(decimal: Mark) -> pl.Expr:
        return digits.str.replace_many([OTHER_MARK[decimal], " ", "'", decimal], ["", "", "", "."])

    size = pl.when(own).then(bare(mark)).when(foreign).then(bare(other))
    exponent = pl.col("exponent").fill_null("").str.replace("[dD]", "e")
    sensible = signs.str.contains(r"^[^-+()]*(?:[-+]|\([^-+()]*\))?[^-+()]*$")
    value = (size + exponent).cast(pl.Float64, strict=False)
    symbol = signs.str.strip_chars("-+() ")
    parts = (
        text.str.extract_groups(_DRESSED)
        .struct.unnest()
        .with_columns(
            signs=pl.col("before") + pl.col("after"),
            own=digits.str.contains(_grammar(mark)),
            foreign=digits.str.contains(_grammar(other)),
        )
        .select(
            value=pl.when(sensible).then(value * (1 - 2 * signs.str.contains("[-(]").cast(int))),
            kind=pl.when(~sensible | ~(own | foreign))
            .then(Kind.WORD.value)
            .when(~own)
            .then(Kind.FOREIGN.value)
            .when(foreign & digits.str.contains(other, literal=True))
            .then(Kind.DOUBTFUL.value)
            .otherwise(Kind.DRESSED.value),
            symbol=pl.when(symbol == "")
            .then(0)
            .when(symbol == "%")
            .then(PERCENT)
            .otherwise(symbol.hash() % 2**31 + 2),
        )
    )
    return parts["value"].to_numpy(), parts["kind"].to_numpy(), parts["symbol"].to_numpy()


@cache
def _grammar(mark: Mark) -> str:
    """Digits grouped in threes, or the Indian way, then perhaps decimals."""
    group = f"[{OTHER_MARK[mark]} ']"
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return rf"^(?:{whole if mark == '.' else whole.rpartition('|')[0]})(?:[{mark}]\d*)?$"


def mostly_numbers(numbers: np.ndarray | int, words: np.ndarray | int) -> Mask:
    """Whether a column with these counts is one of numbers with stray words, and not text."""
    return np.asarray((numbers >= words) & (words <= np.maximum(2, (numbers + words) / 5)))


def stack(frame: pl.DataFrame) -> pl.Series:
    """A frame of text as one run of cells, column after column."""
    return pl.concat([pl.Series(dtype=pl.String), *frame.get_columns()], rechunk=True)


def pad(rows: Sequence[Sequence[str]]) -> tuple[pl.Series, int]:
    """Ragged rows as one run of cells, row after row, and the width they were filled out to."""
    width = max(map(len, rows), default=1) or 1
    cells = chain.from_iterable(chain(row, [""] * (width - len(row))) for row in rows)
    return pl.Series(list(cells), dtype=pl.String), width


@dataclass(frozen=True)
class TopRows:
    """The first rows of a table, on which every guess is made. Arrays are (rows, columns)."""

    text: pl.Series  # row after row
    kinds: NDArray[np.int8]
    values: Floats

    @classmethod
    def of(cls, cells: Cells, width: int) -> "TopRows":
        return cls(cells.text, cells.kinds.reshape(-1, width), cells.values.reshape(-1, width))

    @cached_property
    def numbers(self) -> Mask:
        return self.kinds >= Kind.PLAIN

    @cached_property
    def words(self) -> Mask:
        return np.equal(self.kinds, Kind.WORD)

    @cached_property
    def limits(self) -> Mask:
        """The words such as "<1.3" and "BDL"."""
        found, words = self.words.copy(), self.text.filter(self.words.ravel())
        found[self.words] = words.str.contains(f"{_ANY_LIMIT}|{UNSTATED}").to_numpy()
        return found

    def with_limits(self, first_row: int = 0) -> "TopRows":
        """From this row on, limits count as numbers. Their values are near enough for a guess."""
        limits = self.limits & (np.arange(len(self.kinds)) >= first_row)[:, None]
        if not limits.any():
            return self
        digits = self.text.filter(limits.ravel()).str.extract(LIMIT).str.replace(",", ".")
        values = self.values.copy()
        values[limits] = digits.cast(pl.Float64, strict=False).to_numpy()
        return TopRows(self.text, np.where(limits, np.int8(Kind.DRESSED), self.kinds), values)

    def row(self, index: int) -> list[str]:
        width = self.kinds.shape[1]
        return self.text.slice(index * width, width).to_list()

    def matches(self, pattern: str) -> Mask:
        return self.text.str.contains(pattern).to_numpy().reshape(self.kinds.shape)

    def part(self, first_row: int, width: int) -> "TopRows":
        places = np.arange(self.kinds.size).reshape(self.kinds.shape)
        part = np.s_[first_row:, :width]
        return TopRows(self.text.gather(places[part].ravel()), self.kinds[part], self.values[part])
