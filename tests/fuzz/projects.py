"""Feed damaged project files to the reader: `python -m tests.fuzz.projects [SECONDS] [SEED]`.

What opens is also analysed, and sometimes exported. Anything but an InputError is a finding.
"""

import json
import random
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from collections import Counter
from pathlib import Path

import polars as pl

from pca_explorer.analysis.run import run
from pca_explorer.choices import Source
from pca_explorer.exports.archive import zip_bytes
from pca_explorer.exports.catalogue import exports
from pca_explorer.exports.project import project_from
from pca_explorer.notice import InputError

SAVED = Path(__file__).parents[1] / "exports" / "version-1.pca"
SLOW_SECONDS = 5
WORDS = [
    *("", " ", "\0", "\n", '"', ",", ";;", "é", "\ud800", "x" * 5000, "</script>", "#12345g"),
    *("name", "mass", "kind", "home", "cat", "variable", "group", "label", "ignored", "columns"),
    *("utf-16", "hex", "idna", "all", "skewed", "drop", "mean", "hull", "none", "source"),
]
NUMBERS = [-1, 0, 1, 2, 3, 4, 29, 30, 1000, 0.5, 0.9999, 1e308, 2**31 - 1, 2**63, 10**30]


def anything(rng, depth=0):
    kinds = [
        lambda: rng.choice(WORDS),
        lambda: rng.choice(NUMBERS),
        lambda: rng.choice([None, True, False]),
        lambda: [anything(rng, 1) for _ in range(rng.randrange(4))],
        lambda: {rng.choice([*WORDS, "0", "7"]): anything(rng, 1)},
    ]
    return rng.choice(kinds[:2] if depth else kinds)()


def alike(rng, value):
    """Mostly of the right type, to get past the first check."""
    match value:
        case bool():
            return not value
        case int() | float():
            return rng.choice(NUMBERS)
        case str():
            return rng.choice(WORDS)
        case [first, *_]:
            return [alike(rng, first) for _ in range(rng.randrange(5))]
        case dict():
            return {rng.choice([k, rng.choice(WORDS)]): alike(rng, v) for k, v in value.items()}
    return anything(rng)


def damage(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.choice([rng.randrange(len(data) + 1), max(0, len(data) - rng.randrange(300))])
        size = rng.choice([1, 1, 2, 4, 500])
        data[at : at + size] = rng.choice([rng.randbytes(size), b"\xff" * size, bytes(size), b""])
    return bytes(data)


def case(rng, members):
    members, kind = dict(members), rng.random()
    if kind < 0.3:
        return damage(rng, zip_bytes(members))
    if kind < 0.45:
        name = rng.choice([*members])
        return zip_bytes(members | {name: damage(rng, members[name])})
    document = json.loads(members["project.json"])
    parts = [document, *(part for part in document.values() if isinstance(part, dict))]
    for part in rng.choices(parts, k=rng.randint(1, 3)):
        key = rng.choice([*part])
        part[key] = alike(rng, part[key]) if rng.random() < 0.85 else anything(rng)
    return zip_bytes(members | {"project.json": json.dumps(document).encode()})


def main(seconds=60, seed=0):
    warnings.simplefilter("error")
    with zipfile.ZipFile(SAVED) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    rng, outcomes, findings = random.Random(seed), Counter(), set()
    folder, deadline = Path(tempfile.mkdtemp()), time.monotonic() + float(seconds)
    while (start := time.monotonic()) < deadline:
        data = case(rng, members)
        try:
            result = run(project_from(Source("fuzz.pca", data)))
            outcomes["analysed"] += 1
            if rng.random() < 0.2:
                outcomes["exported"] += all(each.build(None) for each in exports(result).values())
            assert time.monotonic() - start < SLOW_SECONDS
        except InputError as error:
            outcomes[error.notice.code] += 1
        except (Exception, pl.exceptions.PanicException) as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [frame for frame in frames if "site-packages" not in frame.filename][-1]
            outcomes["finding"] += 1
            if (place := f"{Path(last.filename).stem}-{last.lineno}") not in findings:
                findings.add(place)
                (folder / f"{place}.pca").write_bytes(data)
                print(place, repr(error)[:200], flush=True)
    print(dict(outcomes), f"Findings are in {folder}.")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
