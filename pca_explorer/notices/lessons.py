"""Messages of the Learn pages."""

from collections.abc import Sequence

from pca_explorer.notices import InputError, Notice, count, listing, shorten


def bad_cell(row: int, column: str, text: str) -> InputError:
    fault = f"holds “{shorten(text)}”, which is not a number" if text else "is empty"
    return InputError(
        "bad-cell", f"Row {row} of column {column} {fault}. Type a number there, such as 4 or 2.5."
    )


def too_little_typed() -> InputError:
    return InputError("too-little-typed", "Fill in at least two rows of at least two columns.")


def not_a_picture(name: str) -> InputError:
    return InputError(
        "not-a-picture",
        f"{shorten(name, 60)} is not a picture that can be read, or it is damaged. Save it as JPEG "
        "or PNG, and try again.",
    )


def plain_picture(name: str) -> InputError:
    return InputError(
        "plain-picture",
        f"{shorten(name, 60)} is too small or too plain to compress: it needs at least two tiles "
        "that differ. Try a photo.",
    )


def scaled_down(before: tuple[int, int], after: tuple[int, int]) -> Notice:
    sizes = [f"{width:,} × {height:,}" for width, height in (before, after)]
    message = f"The picture was scaled down from {sizes[0]} to {sizes[1]} pixels, to stay quick."
    return Notice("scaled-down", "warning", message)


def turned_upright() -> Notice:
    return Notice("turned-upright", "routine", "The picture was turned as its camera noted.")


def made_opaque() -> Notice:
    return Notice("made-opaque", "routine", "Transparent parts were filled with white.")


def small_classes(names: Sequence[str], least: int) -> Notice:
    return Notice(
        "small-classes",
        "warning",
        f"Left out, with fewer than {least} rows to learn and test on: {listing(names)}.",
    )


def unlabelled(rows: int, column: str) -> Notice:
    message = f"Left out, with no value for {shorten(column)}: {count(rows, 'row')}."
    return Notice("unlabelled", "routine", message)


def sampled(used: int, total: int) -> Notice:
    message = f"A random {used:,} of the {total:,} rows are used, to keep the wait short."
    return Notice("sampled", "routine", message)


def too_few_in_classes(column: str, least: int) -> InputError:
    return InputError(
        "too-few-in-classes",
        f"{shorten(column)} has too few rows in its groups: at least two groups need {least} rows "
        "each. Choose another column, or the digits.",
    )


def cannot_classify(cause: str) -> InputError:
    return InputError(
        "cannot-classify",
        f"With a part of the rows held back for testing, the rest cannot be analysed. {cause}",
    )
