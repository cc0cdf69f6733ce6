"""What to say of the columns of numbers that are not analysed, or perhaps should not be."""

from collections import defaultdict
from collections.abc import Mapping

from pca_explorer.choices import Role
from pca_explorer.notice import Notice, Remedy, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.guesses.roles import Guess, Reason

_BY_NAME_OR_PLACE: dict[Reason, str] = {
    "identifier": "looks like an identifier",
    "counter": "looks like a count of the rows",
    "date": "looks like a date, a year or a time",
    "class": "looks like codes for groups",
    "total": "looks like a summary of the others",
    "survey": "looks like a survey tool's record of the response",
    "sparse": "is more than half empty",
    "empty": "is empty",
}
_BY_VALUES: dict[Reason, str] = {
    "runs": "keeps one value for a run of rows, like a code for groups",
    "codes": "holds a few small whole numbers, like codes for groups",
    "restarts": "counts up and starts again, like the number of a replicate",
    "design": "repeats in a fixed order, like a setting of the experiment",
    "steps": "goes in even steps, like a sample's number, a time or a dose",
    "serial": "looks like the samples' numbers",
    "place": "looks like a coordinate on a map",
    "sum": "is the sum or the mean of other columns, and makes them count twice",
    "range": "is the greatest of some other columns less the least of them",
    "score": "follows almost exactly from the other columns, like an overall score",
    "unrated": "lies far off the scale that most columns share, like an age beside ratings",
    "postal": "holds long numbers that recur in clusters, like postal codes",
    "interval": "marks out an interval, like the depths from and to which a sample was taken",
    "steady": "moves steadily within each run of rows, like a depth or a time",
    "rank": "looks like a rank or a running count, such as the place in a race",
    "response": "stands beside a long numbered series, like a property to predict from a spectrum",
}
_WHY = _BY_NAME_OR_PLACE | _BY_VALUES


def role_notices(
    guesses: Mapping[str, Guess], numeric_columns: int, variables: int
) -> list[Notice]:
    alike: dict[tuple[Reason, bool], dict[str, Role]] = defaultdict(dict)
    for name, guess in guesses.items():
        alike[guess.reason, guess.sure][name] = guess.role
    doubted = {name: guess.role for name, guess in guesses.items() if not guess.sure}
    if variables - len(doubted) < 2:  # leaving them all out would leave no analysis
        doubted = {}
    return [
        _not_analysed(reason, list(roles), numeric_columns)
        if sure
        else _analysed_in_doubt(reason, roles, doubted)
        for (reason, sure), roles in alike.items()
        if reason != "merged"  # told of where the blanks are filled, with the way back
    ]


def _not_analysed(reason: Reason, names: list[str], numeric_columns: int) -> Notice:
    much_is_lost = reason == "sparse" and 2 * len(names) > numeric_columns
    return Notice(
        f"{reason}-columns",
        reading.severity(reason in _BY_VALUES or much_is_lost),
        f"Not analysed, because {'it' if len(names) == 1 else 'each'} {_WHY[reason]}: "
        f"{listing(names)}.",
        () if reason == "empty" else (reading.as_variables(names),),
    )


def _analysed_in_doubt(
    reason: Reason, roles: Mapping[str, Role], doubted: Mapping[str, Role]
) -> Notice:
    one = len(roles) == 1
    label = {
        "group": "Use it as a group" if one else "Use them as groups",
        "label": "Use it as a label" if one else "Use them as labels",
    }.get("".join(set(roles.values())), "Leave it out" if one else "Leave them out")
    remedies = [Remedy(label, {"roles": roles})]
    if len(doubted) > len(roles):
        remedies.append(Remedy(f"Leave out all {len(doubted)} such columns", {"roles": doubted}))
    doubt = f"be {'a measurement' if one else 'measurements'}"
    if reason in ("response", "unrated", "score", "range"):
        doubt = "belong with the rest"
    return Notice(
        f"possible-{reason}-columns",
        "warning",
        f"{listing(list(roles))} {'was' if one else 'were'} analysed, but may not {doubt}: "
        f"{'it' if one else 'each'} {_WHY[reason]}.",
        tuple(remedies),
    )
