"""Work as a browser stores it: one JSON document, and each of the user's files under its digest.

Projects are in the project file's own format, so its migrations serve here too. A change to what
is around them needs a new VERSION, and a way to read the old one.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from weakref import WeakKeyDictionary

import msgspec

from pca_explorer.choices import Project, Source
from pca_explorer.exports.project import project_files, project_from_json, project_json
from pca_explorer.notice import InputError
from pca_explorer.tables.samples.generators import Recipe
from pca_explorer.ui.keeping import losses
from pca_explorer.ui.keeping.handover import DOCUMENT
from pca_explorer.ui.samples import Sample, sample_project
from pca_explorer.ui.work import Work, data_key, is_own, new_piece

VERSION = 1

_digests: WeakKeyDictionary[Source, str] = WeakKeyDictionary()


class _Project(msgspec.Struct):
    choices: msgspec.Raw
    files: dict[str, str]  # member -> digest
    sample: tuple[str, Recipe] | None  # made again, and so not stored


class _Header(msgspec.Struct):
    version: int


class _Document(_Header):
    files: dict[str, int]  # digest -> bytes. The browser reads this field
    page: str
    shown: _Project
    waiting: list[_Project]  # the user's own data, while something else is shown
    choices: dict[str, str]
    photo: tuple[str, str] | None  # name and digest
    recipes: dict[str, Recipe]
    joined_to: frozenset[str]
    piece: str = msgspec.field(default_factory=new_piece)


def parts_of(work: Work, page: str) -> dict[str, bytes]:
    files = {_digest(file): file.data for file in work.own_files}
    document = _Document(
        version=VERSION,
        files={digest: len(data) for digest, data in files.items()},
        page=page,
        shown=_stored(work.project),
        waiting=[_stored(each) for each in work.own.values() if each is not work.project],
        choices=dict(work.choices),
        photo=(work.photo.name, _digest(work.photo)) if work.photo else None,
        recipes=dict(work.recipes),
        joined_to=work.joined_to,
        piece=work.piece,
    )
    return {DOCUMENT: msgspec.json.encode(document), **files}


def work_from(parts: Mapping[str, bytes]) -> tuple[Work, str]:
    """The work, and the page that was open. Raises only InputError."""
    try:
        if msgspec.json.decode(parts[DOCUMENT], type=_Header).version > VERSION:
            raise losses.not_brought_back("newer")
        saved = msgspec.json.decode(parts[DOCUMENT], type=_Document)
        files = {digest: parts[digest] for digest in saved.files}
        if any(hashlib.sha256(data).hexdigest() != digest for digest, data in files.items()):
            raise losses.not_brought_back("damaged")
        shown, *waiting = [_project(each, files) for each in (saved.shown, *saved.waiting)]
        photo = saved.photo and Source(saved.photo[0], files[saved.photo[1]])
    except (KeyError, msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise losses.not_brought_back("damaged") from error
    own = {data_key(each.source): each for each in (*waiting, shown) if is_own(each)}
    work = Work(shown, own, saved.choices, photo, saved.recipes, saved.joined_to, saved.piece)
    return work, saved.page


def _digest(file: Source) -> str:
    if file not in _digests:
        _digests[file] = hashlib.sha256(file.data).hexdigest()
    return _digests[file]


def _stored(project: Project) -> _Project:
    source, files = project.source, project_files(project)
    return _Project(
        msgspec.Raw(project_json(project)),
        {member: _digest(file) for member, file in files.items() if not isinstance(file, Sample)},
        (source.key, source.recipe) if isinstance(source, Sample) else None,
    )


def _project(saved: _Project, files: Mapping[str, bytes]) -> Project:
    contents = {member: files[digest] for member, digest in saved.files.items()}
    try:
        sample = saved.sample and sample_project(*saved.sample).source
        if sample:
            contents["source"] = sample.data
        project = project_from_json(bytes(saved.choices), contents.__getitem__)
    except InputError as error:
        cause: losses.Loss = "newer" if error.notice.code == "newer-project" else "damaged"
        raise losses.not_brought_back(cause) from error
    return replace(project, source=sample or project.source)
