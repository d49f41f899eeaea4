"""Finds the number format of each cell of an xls file, which calamine does not give.

The file is a compound file (MS-CFB) whose stream `Workbook` is a series of records (MS-XLS).
"""

from collections.abc import Iterator, Sequence
from struct import unpack, unpack_from

from lexconv.formats.table.grid import Place
from lexconv.formats.table.workbook.numbers import BUILT_IN_FORMATS

_BEGIN, _END, _SHEET, _FORMAT, _STYLE = 0x809, 0x0A, 0x85, 0x41E, 0xE0
_ONE_NUMBER, _SEVERAL_NUMBERS = (0x203, 0x27E, 0x06), 0xBD
_EXCEL_97 = 0x600
_SMALL_STREAM, _SMALL_SECTOR = 4096, 64


def number_formats(data: bytes, sheet: int) -> Iterator[tuple[Place, str]]:
    """The place and format code of each number of the sheet at this position that has a code."""
    stream = _workbook_stream(data)
    (version,) = unpack_from("<H", stream, 4)
    codes, styles, starts = dict(BUILT_IN_FORMATS), [], []
    for kind, body in _records(stream, 0):
        if kind == _SHEET:
            starts.append(unpack_from("<I", body)[0])
        elif kind == _STYLE:
            styles.append(str(unpack_from("<H", body, 2)[0]))
        elif kind == _FORMAT:
            text, is_wide = (body[5:], body[4] & 1) if version >= _EXCEL_97 else (body[3:], 0)
            code = text.decode("utf-16-le" if is_wide else "latin-1")
            codes[str(unpack_from("<H", body)[0])] = code
    for kind, body in _records(stream, starts[sheet]):
        if kind in _ONE_NUMBER or kind == _SEVERAL_NUMBERS:
            row, first = unpack_from("<HH", body)
            offsets = range(4, len(body) - 2, 6) if kind == _SEVERAL_NUMBERS else [4]
            for column, offset in enumerate(offsets, first):
                (style,) = unpack_from("<H", body, offset)
                code = codes.get(styles[style], "") if style < len(styles) else ""
                if code and code.lower() != "general":
                    yield (row, column), code


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """The records of the part that begins here, without those of the charts within it."""
    depth = 0
    while at + 4 <= len(stream):
        kind, size = unpack_from("<HH", stream, at)
        depth += (kind == _BEGIN) - (kind == _END)
        if not depth:
            return
        if depth == 1:
            yield kind, stream[at + 4 : at + 4 + size]
        at += 4 + size


def _workbook_stream(data: bytes) -> bytes:
    size = 1 << unpack_from("<H", data, 30)[0]
    table_sectors, directory_start = unpack_from("<II", data, 44)
    small_table_start, _, more = unpack_from("<III", data, 60)
    sectors = _pieces(data[size:], size)
    listed = list(_numbers(data[76:512]))
    while more < len(sectors) and len(listed) < min(table_sectors, len(sectors)):
        *further, more = _numbers(sectors[more])
        listed += further
    table = _numbers(b"".join(sectors[number] for number in listed[:table_sectors]))
    entries = _pieces(_chain(sectors, table, directory_start), 128)
    names = [entry[:64].decode("utf-16-le", "replace").partition("\0")[0] for entry in entries]
    entry = entries[names.index("Workbook" if "Workbook" in names else "Book")]
    start, length = unpack_from("<II", entry, 116)
    if length < _SMALL_STREAM:
        small = _chain(sectors, table, unpack_from("<I", entries[0], 116)[0])
        table = _numbers(_chain(sectors, table, small_table_start))
        sectors = _pieces(small, _SMALL_SECTOR)
    return _chain(sectors, table, start)[:length]


def _chain(sectors: list[bytes], table: Sequence[int], number: int) -> bytes:
    """The sectors from this one on. The table gives each one's successor."""
    found: dict[int, bytes] = {}
    while number < len(sectors) and number not in found:
        found[number] = sectors[number]
        number = table[number]
    return b"".join(found.values())


def _pieces(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def _numbers(data: bytes) -> tuple[int, ...]:
    return unpack(f"<{len(data) // 4}I", data)
