"""Readable names for columns. They are only shown: all else goes by the names in the file."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from pca_explorer.notice import Notice, shorten
from pca_explorer.prepare.step import Matrix
from pca_explorer.tables.table import Table


def renamed(data: Matrix, wanted: Mapping[str, str]) -> Table:
    """The table under these names. One that two columns would share adds the file's own."""
    table = data.labels.table
    tidy = {name: " ".join(wanted[name].split()) for name in wanted if name in table.roles}
    given = {name: title for name, title in tidy.items() if title not in ("", name)}
    while True:
        uses = Counter(given.get(name, name) for name in table.roles)
        shared = {name: f"{title} ({name})" for name, title in given.items() if uses[title] > 1}
        if not shared:
            break
        given |= shared
    for each in data.categories:
        if title := given.get(each.column):
            indicators = zip(data.variables[each.places], each.names, strict=True)
            given |= {variable: f"{title}: {category}" for variable, category in indicators}
    return replace(table, given=given) if given else table


def reworded(text: str, table: Table, explain: bool = True) -> str:
    """For what was worded in reading or fitting, which a new name does not repeat.

    A name such as "year" may be a word of the sentence too, so it stays, and is explained.
    """
    spellings = {each: name for each, name in table.spellings.items() if each in text}
    if table.given.keys().isdisjoint(spellings.values()):
        return text
    explained = {}

    def reword(match: re.Match[str]) -> str:
        old, new = match[0], shorten(table.short(spellings[match[0]]))
        if spellings[old] not in table.given or not re.search(r"[^\W\d]", old):
            return old
        opens = text[: match.start()].rstrip()[-1:] in ("", ".", ":")
        if old.isalpha() and (old.islower() or (opens and old.istitle())):
            explained[old] = f" Here {old} is called “{new}”." * (len(old) > 1)
            return old
        return new

    longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    text = re.sub(rf"(?<!\w)(?:{longest_first})(?!\w)", reword, text)
    return text + "".join(explained.values()) * explain


def retold(notice: Notice, table: Table) -> Notice:
    remedies = tuple(
        replace(each, label=reworded(each.label, table, explain=False)) for each in notice.remedies
    )
    return replace(notice, message=reworded(notice.message, table), remedies=remedies)
