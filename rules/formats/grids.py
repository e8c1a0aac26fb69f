"""A spreadsheet's cells as text, from CSV, pasted cells or .xlsx, and back to CSV."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rules.core.refusals import Invalid

MAX_ROWS = 10_000
MAX_COLUMNS = 200
MAX_UNPACKED_BYTES = 100 * 2**20
DELIMITERS = "\t;,"

_FORMULA = re.compile(r"'*(?:\s*[-=+@＝＋－＠]|[\t\r])")


def csv_rows(text: str, delimiter: str, strict: bool = True) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, row in enumerate(reader, 1):  # noqa: B007
            yield [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell for cell in row]
    except csv.Error as error:
        raise Invalid(f"Row {number + 1} cannot be read ({error}). Look for a stray quotation mark.") from None


def xlsx_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """Each visible sheet, by its name. Reading stops just past the limits, for the caller to refuse."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Invalid(f"This workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB.", "limit")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {}
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # type: ignore[union-attr,attr-defined,unused-ignore]  # some writers get them wrong
                rows = islice(sheet.iter_rows(values_only=True), MAX_ROWS + 1)
                sheets[sheet.title] = [["" if cell is None else str(cell) for cell in row] for row in rows]
        return sheets
    except Invalid:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML and zip readers raise
        raise Invalid(f"This is not an .xlsx workbook that can be read ({error}). Save it as .xlsx or CSV.") from None


def to_csv(rows: Iterable[Sequence[str | int | None]]) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which `csv_rows` takes off."""
    out = io.StringIO()
    safe = ([f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(safe)
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents
