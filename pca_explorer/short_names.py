"""Names that share a long beginning, as a form's questions do, shown by the part that differs."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from os.path import commonprefix

_SHARED = 16  # letters
_STEM = 12  # letters of the beginning that are kept, where the rest would not do alone
_BLOCK = 4  # names, from which on their beginning is the table's topic and can go
# Between a question and its item: "How often? [Tea]", "How often - Tea", "How often: Tea".
_BREAK = re.compile(r".*(?: \[|\s[-–—|]\s|[:?]\s|\.\s(?=.{3}))", re.DOTALL)
_DECIMAL = re.compile(r"-?\d{1,9}\.\d+", re.ASCII)
_WORDS = re.compile(r".*[\s_./]", re.DOTALL)


def short_names(names: Iterable[str], longer_than: int = 40) -> dict[str, str]:
    """Only those that change. Different names stay different."""
    every, alike = dict.fromkeys(names), defaultdict(list)
    for name in every:
        if len(name) > _SHARED:
            alike[name[:_SHARED]].append(name)
    parts: dict[str, tuple[str, str]] = {}
    for group in alike.values():
        if len(group) > 1 and max(map(len, group)) > longer_than:
            parts |= _parted(sorted(group))
    uses = Counter([*every, *(end for _, end in parts.values())])
    stems = defaultdict(list)
    for stem, end in parts.values():
        stems[end].append(stem)
    found = {}
    for name, (stem, end) in parts.items():
        if uses[end] > 1 or len(alike[name[:_SHARED]]) < _BLOCK:
            shared = _WORDS.match(shared_start(stems[end]) if len(stems[end]) > 1 else "")
            end = (
                f"{stem[shared.end() if shared else 0 :][:_STEM].rstrip(' -[:')}… {end.lstrip('…')}"
            )
        found[name] = end
    uses = Counter([*every, *found.values()])
    return {name: short for name, short in found.items() if uses[short] == 1}


def numbered_features(names: Iterable[str]) -> dict[str, str]:
    """A peak or gene that has only a number is called "No. 14". Wavelengths and years are not."""
    numbered = [name for name in names if name.isdecimal() and len(name) < 16]
    steps = [int(later) - int(earlier) for earlier, later in pairwise(numbered)]
    rises = sum(step > 0 for step in steps)
    in_no_order = min(rises, len(steps) - rises) > len(steps) / 10
    from_one = len(steps) > 30 and numbered[0] == "1"
    return {name: f"No. {name}" for name in numbered} if in_no_order or from_one else {}


def rounded_positions(names: Iterable[str]) -> dict[str, str]:
    """Wavelengths such as "458.8800979986658", to the digits that tell neighbours apart."""
    places = {name: float(name) for name in names if "." in name and _DECIMAL.fullmatch(name)}
    if len(places) < 20 or max(len(name.partition(".")[2]) for name in places) < 7:
        return {}
    step = min(later - earlier for earlier, later in pairwise(sorted(places.values())))
    digits = max(0, math.ceil(-math.log10(step / 1.5))) if step else 0
    return {name: f"{place:.{digits}f}" for name, place in places.items()} if step else {}


def shared_start(names: list[str]) -> str:
    return commonprefix(names)  # noqa: RUF071 (letter by letter is what is wanted)


def _parted(group: list[str]) -> dict[str, tuple[str, str]]:
    """Each name as its shared beginning and the rest. Sorted names are nearest to their like."""
    by_all, parts = _WORDS.match(shared_start(group)), {}
    for at, name in enumerate(group):
        others = group[max(0, at - 1) : at] + group[at + 1 : at + 2]
        shared = max((shared_start([name, other]) for other in others), key=len)
        cut = _BREAK.match(shared)
        if cut and cut.end() >= _SHARED // 2 and (not by_all or by_all.end() - cut.end() < _SHARED):
            end = name[cut.end() :].removesuffix("]" if cut[0].endswith("[") else "").strip()
            parts[name] = cut[0], end
        elif by_all and by_all.end() >= _SHARED // 2:
            parts[name] = by_all[0], f"…{name[by_all.end() :]}"
    return {name: (stem, end) for name, (stem, end) in parts.items() if end.strip("…")}
