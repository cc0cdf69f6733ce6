import pytest

from pca_explorer.choices import ReadOptions, Source
from pca_explorer.notice import InputError
from pca_explorer.tables.read import read_table


@pytest.fixture(scope="session")
def read():
    def read(content, **options):
        data = content.encode() if isinstance(content, str) else content
        return read_table(Source("table.dat", data), ReadOptions(**options))

    return read


@pytest.fixture
def refusal(read):
    def refusal(content, **options):
        with pytest.raises(InputError) as caught:
            read(content, **options)
        return caught.value.notice

    return refusal


@pytest.fixture
def notice():
    def notice(table, code):
        (found,) = [each for each in table.notices if each.code == code]
        return found

    return notice
