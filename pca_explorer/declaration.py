"""What a field in `choices/` can say about itself, in its annotation."""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, Field, dataclass, field
from enum import Enum, auto
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from msgspec import Meta

Whole = Annotated[int, Meta(ge=0, lt=2**31)]
Count = Annotated[int, Meta(ge=1, lt=2**31)]


@dataclass(frozen=True, eq=False)
class Option:
    """An option of `pca-explorer analyze`. What it accepts follows from the field's type."""

    flag: str
    help: str
    metavar: str | tuple[str, str] | None = None
    typed_as: Mapping[Any, Any] = field(default_factory=dict)  # values with another spelling
    from_one: bool = False  # the field counts from 0, and people from 1
    gives: object = None  # in a mapping: the option names a key, and gives it this value
    word: str = ""  # that it takes besides a whole number


@dataclass(frozen=True, eq=False)
class Wording:
    """On a widget and, unless it is only about looks, in the list of settings."""

    label: str
    tip: str | None = None
    values: Mapping[Any, str] = field(default_factory=dict)
    listed_as: str = ""  # where the label makes no sense without its widget


@dataclass(frozen=True, eq=False)
class Formerly:
    """The value for projects saved before the choice existed: what the program did then."""

    value: Any


class Trait(Enum):
    LOOKS = auto()  # has no option, and changes no number: the command leaves it out
    NO_OPTION = auto()  # has none, yet changes numbers: the command opens the project instead
    RESHAPES = auto()  # after a change, the rows and columns are no longer the same ones
    ANY_TABLE = auto()  # names no row and no column, and so outlasts such a change


@dataclass(frozen=True)
class Choice:
    """All that one field declares. Its name is also its spelling in links and project files."""

    name: str
    part: str  # the attribute of a Project that holds it, and so what a change costs
    default: Any
    said: tuple[Any, ...]  # everything in its annotation, at any depth

    @classmethod
    def of(cls, part: str, declared: Field[Any]) -> Self:
        factory = declared.default_factory
        default = declared.default if factory is MISSING else factory()
        choice = cls(declared.name, part, default, tuple(_unfolded(declared.type)))
        if not (choice.options or choice.has(Trait.LOOKS) or choice.has(Trait.NO_OPTION)):
            raise TypeError(f"{choice.name} needs an Option, or else LOOKS or NO_OPTION.")
        return choice

    def has(self, trait_or_type: object) -> bool:
        return any(each is trait_or_type or get_origin(each) is trait_or_type for each in self.said)

    @property
    def options(self) -> list[Option]:
        return [each for each in self.said if isinstance(each, Option)]

    @property
    def wording(self) -> Wording | None:
        return next((each for each in self.said if isinstance(each, Wording)), None)

    @property
    def formerly(self) -> Formerly | None:
        return next((each for each in self.said if isinstance(each, Formerly)), None)

    @property
    def bounds(self) -> Meta:
        return next((each for each in self.said if isinstance(each, Meta)), Meta())

    @property
    def allowed(self) -> tuple[Any, ...]:
        """Its values, if there are only a few."""
        return next((get_args(each) for each in self.said if get_origin(each) is Literal), ())


def _unfolded(annotation: Any) -> Iterator[Any]:
    yield annotation
    for each in get_args(annotation):
        yield from _unfolded(each)
