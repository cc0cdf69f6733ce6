"""What the title of a column hints at. Titles are matched as lower-case words."""

import re
from collections.abc import Sequence

from pca_explorer.tables.guesses.names import tell_apart, tidy

_AFTER = r"( ?(id|name|symbol|code|label|description|number)s?)?"

# A column that says what was measured.
VARIABLE = re.compile(
    r"(.* )?(variables?|param[eèá]t(er|re|ro)s?|indi[ck]at(or|eur|ore)s?|indicador(es)?|analy[ts]e?"
    r"|analito|series|measure|metric|trait|characteristic|determinand|constituent|pollutant"
    rf"|item|element|question|attribute|merkmal|kenngröße|subject descriptor|indic \w+){_AFTER}"
)
# The things that a feature table has one row for.
FEATURE = re.compile(
    r"(\w+ )?(gene?s?|gènes?|probes?( ?set)?|transcripts?|prot[eé][ií]n[aes]?|protein group"
    r"|peptides?|m[eé]tabolit[eo]?s?|lipids?|compounds?|features?|peaks?|z?otus?|asvs?|tax(on|a)"
    rf"|taxonomy|clade|mi ?rna|ensgene|ensembl|entrez|uniprot|hgnc|id ref|alignment id){_AFTER}"
)
MASS = re.compile(r"(\w+ )?(m ?z|mzmed)")
SPECTRAL_AXIS = re.compile(
    r"(wave ?(length|number)s?|wellen(länge|zahl)|longueur d onde|longitud de onda|lambda|λ"
    r"|raman ?shift|chemical shift|2 ?(theta|θ)|m z|ppm|nm|cm 1|1 cm)( .*)?"
)
# Things that are measured, and so have the rows of a table rather than its columns.
CASE = re.compile(
    r"(\w+ )?(sample|subject|patient|participant|respondent|person|site|plot|station|location|geo"
    rf"|country|state|region|area|date|id|identifier){_AFTER}"
)
UNIT = re.compile(r"(.* )?(units?|uom|einheit|unités?|unidad(es|e)?|unità|eenheid)( .*)?")
_YEAR = re.compile(r"(?:x|y|yr|year|fy|f)? ?(?:19|20)\d\d(?: yr\d{4}| ?[qm] ?\d\d?| \d\d)?")


def words(title: str) -> str:
    """Both "baseMean" and "base.mean" as "base mean"."""
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", title)
    return " ".join(re.findall(r"[^\W_]+", parted.lower()))


def is_year(title: str) -> bool:
    return len(title) < 20 and bool(_YEAR.fullmatch(words(title)))


def distinct_titles(names: Sequence[str]) -> list[str]:
    """As the columns of the table would be called, so that an option can name any of them."""
    titles = tell_apart([tidy(name) for name in names], lambda place: f"Column {place + 1}")[0]
    # Polars would take these for patterns.
    return [f"{title} " if title[0] in "*^" else title for title in titles]
