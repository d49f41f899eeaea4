import pytest

import lexconv


@pytest.fixture
def entries_of(tmp_path):
    """The names and pairs that a file with this content gives."""

    def read(content, name="a.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [(e.name, e.features) for e in lexconv.read(tmp_path / name, **options).entries]

    return read


@pytest.fixture
def warnings_of(tmp_path):
    """The warnings about a file with this content, as one text."""

    def read(content, name="a.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        notes = lexconv.read(tmp_path / name, **options).notes
        return "\n".join(str(note) for note in notes if note.severity == "warning")

    return read


@pytest.fixture
def write_and_read(tmp_path):
    """The names and pairs that a lexicon has after it was written to a file of this name."""

    def write(lexicon, name):
        lexconv.write(lexicon, tmp_path / name)
        back = lexconv.read(tmp_path / name)
        return [(entry.name, entry.features) for entry in back.entries]

    return write
