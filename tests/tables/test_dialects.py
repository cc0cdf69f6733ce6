"""Random tables, written in random dialects, give the same numbers back."""

import csv
import io
import os
import random

import numpy as np
import pytest

SEEDS = range(int(os.environ.get("DIALECT_SEEDS", 250)))


def write_number(value, decimals, mark, thousands, style):
    digits = f"{abs(value):,.{decimals}f}".translate({ord(","): thousands, ord("."): mark})
    positive, negative = style
    return (negative if value < 0 else positive).format(digits)


def random_file(rng):
    rows, width = rng.choice([2, 3, 8, 40, 350]), rng.randint(2, 7)
    delimiter, mark = rng.choice(",;\t| "), rng.choice(".,")
    gap = rng.choice(["NA", "?", "#N/A", "-"] + [""] * (delimiter != " "))
    styles = [("{}", "-{}")] * 4 + [
        ("{}", "−{}"),
        ("{}", "({})"),
        ("{}", "{}-"),
        ("€{}", "-€{}"),
        ("{}%", "-{}%"),
    ]
    numbers, columns = [], []
    for at in range(width):
        decimals = rng.choice([1, 2, 4] if at == 0 else [0, 1, 2, 3, 6])
        scale = 10 ** rng.randint(1, 6)
        values = [round(rng.gauss(0, scale), decimals) for _ in range(rows)]
        thousands = rng.choice(["", "", "", "\u00a0", "." if mark == "," else ","])
        style = rng.choice(styles)
        cells = [write_number(value, decimals, mark, thousands, style) for value in values]
        for row in rng.sample(range(rows), rows // 8 if at else 0):
            values[row], cells[row] = np.nan, gap
        numbers.append(values)
        columns.append([f"Größe {at}", *cells])
    if rng.random() < 0.6:
        label = rng.choice(
            ["r{}", "Plot {}", "a, b; {}", 'the "{}"', "St. {}"][: 3 if delimiter == " " else 5]
        )
        columns.insert(rng.choice([0, width]), ["name", *map(label.format, range(rows))])

    lines = list(zip(*columns, strict=True))
    if rng.random() < 0.2:
        lines.insert(1, ["mg/l"] * len(columns))
    text, end = io.StringIO(), rng.choice(["\n", "\r\n", "\r"])
    text.write(rng.choice(["", "", "Results\n\n", "# one\n# two, three\n"]).replace("\n", end))
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=end).writerows(lines)
    text.write(rng.choice(["", "", "\n\n", "\nSource: ours\n"]).replace("\n", end))
    encodings = ["utf-8", "utf-8-sig", "utf-16"] + ["cp1252"] * ("−" not in text.getvalue())
    return text.getvalue().encode(rng.choice(encodings)), np.array(numbers).T


@pytest.mark.parametrize("seed", SEEDS)
def test_round_trip(read, seed):
    content, numbers = random_file(random.Random(seed))
    table = read(content)
    assert table.number_names == tuple(f"Größe {at}" for at in range(numbers.shape[1]))
    np.testing.assert_array_equal(table.numbers, numbers)
