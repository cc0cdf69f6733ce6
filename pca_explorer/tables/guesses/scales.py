"""Well-known answer scales, such as "disagree" to "agree", and the numbers they stand for."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from pca_explorer.arrays import Floats
from pca_explorer.tables.texts import fold

Scale = dict[str, int]

MOST_ANSWERS = 15
_NO_ANSWER = re.compile(
    r"(i )?(don't|do not) know|not (sure|applicable)|unsure|unknown|no (answer|opinion)"
    r"|prefer not to \w+|refused|n/?a|[-?]?"
)
_NUMBERED = re.compile(
    r"\(?(\d\d?)(?:\)|\s?[-–=:.]|\s)\s*\(?[^\W\d].*|[^\W\d].*\((\d\d?)\)|(\d\d?)"
)


def _scale(steps: str, first: int = 1) -> Scale:
    """Steps are parted by "<", and the wordings of one step by "|"."""
    levels = enumerate(steps.split("<"), first)
    return {wording.strip(): number for number, step in levels for wording in step.split("|")}


def _two_sided(no: str, yes: str) -> list[Scale]:
    def step(adverbs: str, word: str) -> str:
        return "|".join(f"{adverb} {word}|{word} {adverb}" for adverb in adverbs.split("|"))

    far, near = "strongly|very|extremely|completely|totally", "somewhat|slightly|a little|rather"
    middle = f"neutral|undecided|neither|neither {yes} nor {no}|neither {no} nor {yes}"
    middle += f"|neither {yes} or {no}"
    low, high = step(far, no), step(far, yes)
    lower, upper = step(near, no), step(near, yes)
    return [
        _scale(f"{low} < {no} < {middle} < {yes} < {high}"),
        _scale(f"{low} < {lower} < {middle} < {upper} < {high}"),
        _scale(f"{low} < {no} < {lower} < {middle} < {upper} < {yes} < {high}"),
    ]


_SCALES = [
    _scale("no|n|false|non|nein|não|nee|nej < yes|y|true|oui|ja|sí|si|sim", first=0),
    _scale("absent < present", first=0),
    _scale("no < maybe < yes", first=0),
    *_two_sided("disagree", "agree"),
    *_two_sided("dissatisfied", "satisfied"),
    *_two_sided("unsatisfied", "satisfied"),
    *_two_sided("unlikely", "likely"),
    *_two_sided("unimportant", "important"),
    *_two_sided("inaccurate", "accurate"),
    _scale("never < rarely|seldom < sometimes|occasionally < often|frequently|usually < always"),
    _scale("never < rarely|almost never < sometimes < often|fairly often < very often < always"),
    _scale("never < sometimes < about half the time < most of the time < always"),
    _scale("not at all < slightly|a little < moderately|somewhat < very|quite a bit < extremely"),
    _scale("very poor|very bad|terrible < poor|bad < fair|average < good < very good|excellent"),
    _scale("poor < fair < good < very good < excellent"),
    _scale("low < medium|moderate < high"),
    _scale("very low < low < medium|moderate < high < very high"),
    _scale("none < mild < moderate < severe", first=0),
]


def known_scale(answers: set[str]) -> Mapping[str, float] | None:
    """The shortest scale that has all these answers, which are folded."""
    spaced = {answer.replace("_", " ") for answer in answers}
    named = next((scale for scale in _SCALES if spaced <= scale.keys()), None)
    scale = named or _numbered(spaced) or _anchored(spaced)
    return scale and {answer: scale[answer.replace("_", " ")] for answer in answers}


def answer_scales(columns: Mapping[str, Sequence[str]]) -> dict[str, Floats]:
    """The number of each value as the first version gave it, column by column."""
    answers = {
        name: [fold(value).replace("’", "'") for value in values]
        for name, values in columns.items()
        if len(values) <= MOST_ANSWERS
    }
    given = {
        name: {each for each in values if not _NO_ANSWER.fullmatch(each)}
        for name, values in answers.items()
    }
    fitting = {
        name: [at for at, scale in enumerate(_SCALES) if values <= scale.keys()]
        for name, values in given.items()
        if len(values) > 1
    }
    # A question where nobody chose some step is numbered like the other questions.
    votes = Counter(at for fits in fitting.values() for at in fits)
    found = {}
    for name, fits in fitting.items():
        scale = _SCALES[max(fits, key=votes.__getitem__)] if fits else _numbered(given[name])
        if scale:
            found[name] = np.array([scale.get(answer, np.nan) for answer in answers[name]], float)
    return found


def _numbered(answers: set[str]) -> Scale | None:
    """Answers that carry their own number: "1 - never", "2", "always (5)"."""
    matches = [match for answer in answers if (match := _NUMBERED.fullmatch(answer))]
    scale = {match[0]: int(match[match.lastindex or 0]) for match in matches}
    worded = {re.sub(r"[\W\d]", "", answer) for answer in scale} - {""}
    is_scale = len(set(scale.values())) == len(answers) and max(scale.values()) <= 11
    return scale if is_scale and len(worded) > 1 else None


def _anchored(answers: set[str]) -> Scale | None:
    """Bare steps, perhaps in brackets, and a few that have words too: "(5)", "(7) very much"."""
    matches = [re.fullmatch(r"\(?(\d\d?)(?:\)?|[-–=:.) ]+([^\W\d].*))", each) for each in answers]
    scale = {match[0]: int(match[1]) for match in matches if match}
    worded = sum(bool(match and match[2]) for match in matches)
    is_scale = len(set(scale.values())) == len(answers) and max(scale.values()) <= 11
    return scale if is_scale and 0 < worded <= min(3, len(answers) - 3) else None
