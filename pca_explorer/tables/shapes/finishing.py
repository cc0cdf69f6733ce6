"""What only the reshaping knows about the table that is read from its result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pca_explorer.choices import Role
from pca_explorer.tables.table import Table


def described(
    table: Table, describing: Mapping[str, Role], offers: Mapping[str, Sequence[str]]
) -> Table:
    """What names or describes a sample is never analysed, even if it is a number."""
    roles = dict(table.roles)
    for name, role in describing.items():
        if name in roles and (roles[name] == "variable" or name in table.number_index):
            roles[name] = role
    settled = [{"roles": {name: role}} for name in describing for role in ("ignored", "label")]
    doubts = (each for each in table.notices if each.code.startswith("possible-"))
    stale = [each for each in doubts if each.remedies and each.remedies[0].changes in settled]
    notices = tuple(each for each in table.notices if each not in stale)
    return replace(table, roles=roles, offers=offers, notices=notices)
