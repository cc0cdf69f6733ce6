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
    return replace(table, roles=roles, offers=offers)
