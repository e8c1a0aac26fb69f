"""A GM's own spreadsheet: one creature a row, under a header that has a name column."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from rules.core.dice import parse
from rules.core.records import ABILITIES, Portion, Record, Strike
from rules.core.refusals import Invalid
from rules.formats import cells, grids, prose

HEADER_SEARCH_ROWS = 30
TEXT_COLUMNS = ("name", "side", "notes", "more", "attack", "to_hit", "damage", "damage_type", "health")
D20_COLUMNS = (
    *("rating", "size", "kind", "actions", "resistances", "immunities", "vulnerabilities", "condition_immunities"),
    *(f"{name}_save" for name in ABILITIES),
)
NO_HEADER = "No header row was found. One of the first rows must name the columns, one of them “Name”."

T = TypeVar("T")


class Reader:
    """`numbers` are the game's own columns. With `d20`, those of a 5e stat block are understood too."""

    def __init__(self, numbers: Collection[str], d20: bool) -> None:
        self.numbers = numbers
        self.known = frozenset((*TEXT_COLUMNS, *numbers, *(D20_COLUMNS if d20 else ())))
        self.warnings: list[str] = []

    def text(self, text: str) -> list[Record]:
        def understood(delimiter: str) -> int:
            with suppress(Invalid):
                return self._header(grids.csv_rows(text, delimiter, strict=False))[0]
            return 0

        # A list of names has no delimiter, and "Kira, the Bold" must stay whole: so a tie goes to the tab.
        delimiter = max(grids.DELIMITERS, key=understood)
        if not understood(delimiter):
            raise Invalid(NO_HEADER)
        return self._grid(list(islice(grids.csv_rows(text, delimiter), grids.MAX_ROWS + 1)), "Row", delimiter == ";")

    def workbook(self, data: bytes) -> list[Record]:
        sheets = grids.xlsx_sheets(data)
        usable = {name: rows for name, rows in sheets.items() if self._header(rows)[0]}
        if not usable:
            raise Invalid(NO_HEADER)
        self.warnings += [
            f"The sheet {n} has no Name column and was left out." for n in sheets if n not in usable and sheets[n]
        ]
        return [
            record
            for name, rows in usable.items()
            for record in self._grid(rows, f"Sheet {name}, row" if len(sheets) > 1 else "Row", False)
        ]

    def _header(self, rows: Iterable[Sequence[str]]) -> tuple[int, int]:
        """How well the likeliest header row is understood, and its index."""
        best = (0, 0)
        for index, row in enumerate(islice(rows, HEADER_SEARCH_ROWS)):
            columns = {cells.column(cell, self.known) for cell in row[: grids.MAX_COLUMNS]} - {""}
            score = 2 * len(columns) + (sum(bool(cell.strip()) for cell in row) > 1)
            if "name" in columns and score > best[0]:
                best = (score, index)
        return best

    def _grid(self, rows: Sequence[Sequence[str]], called: str, decimal_comma: bool) -> list[Record]:
        start = self._header(rows)[1]
        header = [cell.strip() for cell in rows[start]]
        if len(rows) > grids.MAX_ROWS or len(header) > grids.MAX_COLUMNS:
            raise Invalid(f"A sheet has at most {grids.MAX_ROWS:,} rows and {grids.MAX_COLUMNS} columns.", "limit")
        columns = [cells.column(heading, self.known) for heading in header]
        if "name" in map(cells.slug, header):  # then a "Character" or "NPC" column is something else
            columns = ["" if c == "name" != cells.slug(h) else c for c, h in zip(columns, header, strict=True)]
        if unknown := [heading for heading, name in zip(header, columns, strict=True) if heading and not name]:
            self.warnings.append(f"Not understood, and kept as text in the notes: {', '.join(unknown)}.")
        records = []
        for number, raw in enumerate(rows[start + 1 :], start + 2):
            row, where = [cells.tidied(cell) for cell in raw], f"{called} {number}"
            if any(row[len(header) :]):
                raise Invalid(f"{where} has more cells than the header. Put quotation marks round text with commas.")
            if not any(row) or [cell.strip() for cell in raw] == header:
                continue
            record = _Row(where, zip(header, columns, row, strict=False), decimal_comma).record(self.numbers)
            alone = sum(map(bool, row)) == 1 and sum(map(bool, columns)) > 1
            if re.fullmatch(r"(?i)(sub|grand )?totals?:?|sum", record.name) or (alone and record.name.startswith("#")):
                self.warnings.append(f"{where} (“{record.name[:80]}”) is not a creature and was left out.")
                continue
            if alone:
                self.warnings.append(f"{where} (“{record.name[:80]}”) has nothing but a name.")
            records.append(record)
        return records


class _Row:
    def __init__(self, where: str, named_cells: Iterable[tuple[str, str, str]], decimal_comma: bool) -> None:
        self.where = where
        self.decimal_comma = decimal_comma
        self.cells: dict[str, list[tuple[str, str]]] = {}
        self.texts: dict[str, str] = {}
        for heading, name, cell in named_cells:
            if cell and name:
                self.cells.setdefault(name, []).append((heading, cell))
            elif cell:
                label = heading or "Also"
                self.texts[label] = f"{self.texts[label]}; {cell}" if label in self.texts else cell

    def value(self, name: str, read: Callable[[str], T]) -> T | None:
        """Two columns may mean the same thing, as "hp" and "hp_number" do, so long as they agree."""
        found = []
        for heading, cell in self.cells.get(name, ()):
            try:
                found.append(read(cell))
            except ValueError as error:
                raise Invalid(f"{self.where}: {heading} “{cell[:80]}” {error}.") from None
            except Invalid as error:
                raise Invalid(f"{self.where}, {heading}: {error.message}") from None
        if any(each != found[0] for each in found):
            headings = " and ".join(heading for heading, _ in self.cells[name])
            raise Invalid(f"{self.where}: {headings} mean the same thing but disagree. Remove one of the columns.")
        return found[0] if found else None

    def text(self, name: str) -> str:
        return "\n".join(dict.fromkeys(cell for _, cell in self.cells.get(name, ())))

    def number(self, name: str) -> int | None:
        return self.value(name, lambda cell: cells.whole_number(cell, self.decimal_comma))

    def record(self, numbers: Collection[str]) -> Record:
        name = self.value("name", str)
        if name is None:
            raise Invalid(f"{self.where} has no name.")
        strikes, features = prose.sorted_out(prose.features_in(self.text("actions")))
        if self.text("actions") and not (strikes or features):
            self.texts["Actions"] = self.text("actions")
        return Record(
            name=name,
            side=self.value("side", cells.side) or "foe",
            health=self.number("health"),
            numbers={each: value for each in numbers if (value := self.number(each)) is not None},
            rating=self.value("rating", _rating) or "",
            size=self.text("size"),
            kind=self.text("kind"),
            saves={each: value for each in ABILITIES if (value := self.number(f"{each}_save")) is not None},
            strikes=(*self.strike(), *strikes),
            features=features,
            resistances=prose.defences(self.text("resistances")),
            immunities=prose.defences(self.text("immunities")),
            vulnerabilities=prose.defences(self.text("vulnerabilities")),
            condition_immunities=prose.conditions_in(f"{self.text('immunities')}, {self.text('condition_immunities')}"),
            texts=self.texts,
            notes=self.text("notes"),
            more=self.text("more"),
            where=self.where,
        )

    def strike(self) -> list[Strike]:
        name, bonus, damage = self.text("attack"), self.number("to_hit"), self.value("damage", _portion)
        if re.fullmatch(r"[-+−]?\d{1,3}", name) and bonus is None:  # an "Attack" column that holds the bonus
            name, bonus = "", self.number("attack")
        if not (name or damage) and bonus is None:
            return []
        portions = (Portion(damage.dice, damage.kind or self.text("damage_type").lower()),) if damage else ()
        return [Strike(name or "Attack", bonus, portions)]


def _rating(cell: str) -> str:
    try:
        return prose.rating(cell.partition(" (")[0])
    except ValueError:
        raise ValueError(
            "is not a rating such as 3 or 1/4 (a spreadsheet may have made it a date: type 0.25)"
        ) from None


def _portion(cell: str) -> Portion:
    """From "1d6+2", "1d6+2 slashing" or "5 (1d6 + 2) slashing damage"."""
    match = re.fullmatch(
        r"(?:\d+ ?\((.+)\)|(.+?))(?: ([a-z]{3,}))?", prose.plain(cell)[:200].lower().removesuffix(" damage")
    )
    return Portion(str(parse(match[1] or match[2])), match[3] or "") if match else Portion(str(parse(cell)))
