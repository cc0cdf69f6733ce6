"""What preparing and fitting have to tell the user."""

from collections.abc import Sequence

from pca_explorer.notices import InputError, Notice, Remedy, count, listing, shorten


def cannot_fit(cause: str) -> InputError:
    return InputError("cannot-fit", f"These data cannot be analysed. {cause}")


def unknown_row(label: str, examples: Sequence[str]) -> InputError:
    return InputError(
        "unknown-row",
        f"No row is labelled “{shorten(label)}”. The first are {listing(examples)}.",
    )


def unknown_column(name: str, names: Sequence[str]) -> InputError:
    return InputError(
        "unknown-column",
        f"No column is named “{shorten(name)}”. The columns are {listing(names, 12)}.",
    )


def unknown_group(column: str, value: str, values: Sequence[str]) -> InputError:
    return InputError(
        "unknown-group",
        f"{shorten(column)} has no value “{shorten(value)}”. It has {listing(values, 12)}.",
    )


def too_many_components(wanted: int, components: int) -> InputError:
    return InputError(
        "too-many-components",
        f"These data have {count(components, 'component')}, so there is no component {wanted}. "
        f"Choose a number from 1 to {components}.",
    )


def names_dropped(components: Sequence[str]) -> Notice:
    return Notice(
        "names-dropped",
        "warning",
        f"After this change no component is like the earlier {listing(components)}, so any name "
        f"or flip that you gave {'it' if len(components) == 1 else 'them'} has gone.",
    )


def leading_only(computed: int, possible: int) -> Notice:
    more = min(5 * computed, possible)
    return Notice(
        "leading-components",
        "warning",
        f"Computed the first {computed:,} of up to {possible:,} components, to stay quick. "
        "Shares are still parts of the whole variation.",
        (Remedy(f"Compute {more:,}", {"max_components": more}),),
    )


def dominant(name: str, share: float) -> Notice:
    return Notice(
        "dominant-variable",
        "warning",
        f"{shorten(name)} alone holds {share:.1%} of the variation, because its numbers spread "
        "the widest. If the variables are in different units, standardize them.",
        (Remedy("Standardize", {"scaling": "standard"}),),
    )


def second_file_unreadable(name: str, cause: Notice) -> InputError:
    return InputError(cause.code, f"{shorten(name)}: {cause.message}")


def join_failed(cause: Notice) -> InputError:
    return InputError(cause.code, cause.message, Remedy("Go on without it", {"joined": None}))
