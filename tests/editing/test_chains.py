"""Chains of edits change only what was edited, as readers that are not lexconv's see it.

LEXCONV_CHAINS=500 runs that many chains of each kind.
"""

import csv
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import pytest

from tests.editing.evaluators import Entry, read
from tests.editing.typed_files import TYPED, Typist

CHAINS = int(os.environ.get("LEXCONV_CHAINS", 10))
STEPS = 4
#: Paths that a DATR theory may leave out of `#show`, and that no form is built on.
NOTES = {"gloss", "see", "cat"}
HEADWORD = "form|orth"
#: Columns whose cells are not edited at random.
FIXED = {"id", HEADWORD, "{key}", "{doc}", "{order}", "@id", "@corresp", "TRIGGER"}


@dataclass
class Row:
    """A row of the table, the entry that it was made from, and what has been typed over it."""

    name: str
    cells: dict[str, str]
    old: Entry | None = None
    edits: dict[str, str] = field(default_factory=dict)

    @property
    def is_renamed(self):
        return self.old is not None and self.name != self.old.name


class Step:
    """One command on a file, with the table that a person has edited for it."""

    def __init__(self, run, typist, file):
        self.run, self.typist, self.random, self.file = run, typist, typist.random, file
        self.before = read(file)
        self.command = self.random.choice(["add", "update", "update with keys", "start"])
        self.has_keys = self.command == "update with keys"
        self.removes_missing = self.command == "start" or typist.chance(0.7)
        self.removed = []
        self._export()
        if self.command == "add":
            self.rows = [self._new_row() for _ in range(self.random.randint(1, 2))]
            if typist.chance(0.4):
                self._add_column()
        else:
            for change in (self._remove, self._rename, self._add_column, self._add_row):
                if typist.chance(0.35):
                    change()
            for _ in range(self.random.randint(0, 3)):
                self._edit_cell()
            if typist.chance(0.3):
                self.random.shuffle(self.rows)

    def _export(self):
        result = self.run("export" if self.has_keys else "convert", self.file, "-o", "table.csv")
        assert result.exit_code == 0, result.stderr
        with open("table.csv", encoding="utf-8-sig", newline="") as table:
            headers, *lines = csv.reader(table)
        #: Each column's header, which may have a mark such as `{words}` after the path.
        self.headers = {header.lstrip("'").split(" {")[0]: header for header in headers}
        self.rows = []
        for line, old in zip(lines, self.before.entries, strict=True):
            self.rows.append(Row(old.name, dict(zip(self.headers, line, strict=True)), old))
        self.exported = list(self.rows)

    @property
    def columns(self):
        return [column for column in self.headers if column not in FIXED]

    def _new_row(self):
        """Give a word that is like an old one, and that may be its homograph."""
        models = [row for row in self.rows if row.old and not row.is_renamed]
        model, word = self.random.choice(models), self.typist.word()
        stem = next(filter(None, map(model.cells.get, ["sg", "SG", "STEM", "form|pron"])), "?")
        cells = {column: model.cells.get(column, "").replace(stem, word) for column in self.columns}
        name = word.capitalize() if model.name[0].isupper() else word
        is_surely_new = self.command == "add" or self.has_keys
        if self.file.suffix == ".avm" and is_surely_new and self.typist.chance(0.3):
            name = model.name
        row = Row(name, {}, None, cells)
        if self.typist.chance(0.4):
            self._edit_cell(row)
        return row

    def _add_row(self):
        self.rows.insert(self.random.randint(0, len(self.rows)), self._new_row())

    def _edit_cell(self, row=None):
        row = row or self.random.choice(self.rows)
        column = self.random.choice([column for column in self.columns if column != "AGR"])
        choices = [other.cells[column] for other in self.exported if other.cells.get(column)]
        if column != "{type}":
            choices = [*choices[:2], self.typist.word(), self.typist.word(), ""]
        if column.lower() in ("pl", "gloss"):
            choices.append(f"{self.typist.word()} s")
        value = self.random.choice(choices)
        # Without keys, only its cells tell which entry a renamed row is.
        if value != row.cells.get(column, "") and (self.has_keys or not row.is_renamed):
            row.edits[column] = value

    def _add_column(self):
        column = self.random.choice(["gloss", "use", "agr|num", "sem|sort"])
        column = column if "pos" in self.headers else column.upper()
        row = self.random.choice(self.rows)
        if column not in self.headers and (self.has_keys or not row.is_renamed):
            self.headers[column] = column
            row.edits[column] = self.typist.word()

    def _rename(self):
        row = self.random.choice(self.rows)
        if self.has_keys or self.removes_missing:
            word = self.typist.word()
            row.name = word.capitalize() if row.name[0].isupper() else word

    def _remove(self):
        row = self.rows.pop(self.random.randrange(len(self.rows)))
        if self.removes_missing and row.old:
            self.removed.append(row.old)

    def carry_out(self, output):
        with open("edited.csv", "w", encoding="utf-8", newline="") as table:
            writer = csv.DictWriter(table, self.headers, extrasaction="ignore")
            writer.writerow(self.headers)
            for row in self.rows:
                writer.writerow(row.cells | row.edits | {"id": row.name, HEADWORD: row.name})
        if self.command == "start":
            return self.run("convert", "edited.csv", "--start", self.file, "-o", output)
        if self.command == "add":
            return self.run("add", self.file, "edited.csv", "-o", output)
        options = ["--remove-missing"] if self.removes_missing else []
        return self.run("update", self.file, "edited.csv", "-o", output, *options)

    def expected(self):
        """Give a row for each entry that the file is to have, in its order."""
        kept = {row.old.span: row for row in self.rows if row.old}
        old = [entry for entry in self.before.entries if entry not in self.removed]
        rows = [kept.get(entry.span, Row(entry.name, {}, entry)) for entry in old]
        return rows + [row for row in self.rows if not row.old]

    def touched(self):
        """Give the old entries that are edited, renamed or removed."""
        edited = [row.old for row in self.rows if row.old and (row.edits or row.is_renamed)]
        return edited + self.removed

    def dependants(self):
        """Give the entries that refer to a touched one, directly or through others."""
        labels, found = {entry.label for entry in self.touched()}, []
        for _ in self.before.entries:
            found = [entry for entry in self.before.entries if entry.uses & labels]
            labels.update(entry.label for entry in found)
        return found


def check_values(step, after, warnings):
    """Each entry has the values that were asked for, and all the others that it had."""
    rows, is_datr = step.expected(), step.file.suffix == ".dtr"
    assert [entry.name for entry in after.entries] == [row.name for row in rows]
    renamed = {row.old.label: row.name for row in rows if row.is_renamed}
    labels = {entry.label for entry in after.entries}
    for row, entry in zip(rows, after.entries, strict=True):
        due = dict(row.old.values) if row.old else {}
        if is_datr and row.edits:
            # An edited word may get other stems. No other unshown value changes without a warning.
            notes = {path for path in NOTES if f"{row.name}'s {path}, which" not in warnings}
            due = {path: due[path] for path in due if path in step.headers or path in notes}
        if HEADWORD in step.headers:
            due[HEADWORD] = row.name
        for path, sign in (("TRIGGER", ""), ("@corresp", "#")):
            if (target := due.get(path, "").removeprefix(sign)) and target in renamed:
                due[path] = sign + renamed[target]
        for path in {*due, *step.columns}:
            found, wanted = entry.values.get(path, ""), row.edits.get(path, due.get(path, ""))
            if is_datr and path in row.edits:
                # A theory spells a new form with its own atoms.
                found, wanted = found.replace(" ", ""), wanted.replace(" ", "")
            assert found == wanted, f"{entry.name}'s {path}"
        assert is_datr or entry.values.keys() <= {*due, *step.columns}
        assert entry.uses.isdisjoint(renamed.keys() - labels)


def check_text(step, after):
    """All text that was not edited is there in order, and so are the edited entries' comments."""
    before = step.before
    changing = [*step.touched(), *step.dependants()]
    for row, entry in zip(step.expected(), after.entries, strict=True):
        # --start may find a new class for an entry that is not edited.
        if step.command == "start" and row.old and entry.uses & (after.classes - before.classes):
            changing.append(row.old)
    # Something new may come between any two lines or tags, except inside an entry.
    pieces, position = [], 0
    whole = {entry.span for entry in before.entries if entry not in changing}
    gone = [with_last_comment(before, entry.span) for entry in step.removed]
    edited = [entry.span for entry in changing if entry not in step.removed]
    header = [each.span() for each in before.comments if " lexconv: {" in each[0]]
    changed = {*gone, *edited, *before.summaries, *header}
    for start, end in sorted({*whole, *changed, (len(before.text),) * 2}):
        pieces += map(str.rstrip, re.split(r"\n|(?<=>)(?=<)", before.text[position:start]))
        pieces += [before.text[start:end]] if (start, end) in whole else []
        position = end
    assert_in_order(pieces, after.text)

    for comment in before.comments:
        if not any(start <= comment.start() < end for start, end in (*gone, *header)):
            assert comment[0] in [each[0] for each in after.comments]
    assert set(re.findall(r"\r?\n", after.text)) == set(re.findall(r"\r?\n", before.text))


def with_last_comment(lexicon, span):
    """A removed entry takes along the comment that ends its last line."""
    start, end = span
    for comment in lexicon.comments:
        if comment.start() >= end and not lexicon.text[end : comment.start()].strip(" \t"):
            return start, comment.end()
    return span


def assert_in_order(pieces, text):
    position = 0
    for piece in pieces:
        assert piece in text[position:]
        position = text.index(piece, position) + len(piece)


def check_refusal(step, message):
    """A refusal must be located, and have a cause that lies in the step."""
    assert re.search(rf"^({step.file}|edited\.csv):\d+:\d+: ", message, re.MULTILINE), message
    names = [entry.name for entry in step.before.entries]
    is_homograph = any(names.count(entry.name) > 1 for entry in step.touched())
    causes = {
        "which the file does not show": step.dependants(),
        "refers to": step.removed and step.dependants(),
        "points to": step.removed and step.dependants(),
        "homograph": is_homograph and not step.has_keys,
    }
    assert any(is_possible and words in message for words, is_possible in causes.items()), message


def first_file(run, typist, suffix, author):
    file = Path(f"0.{suffix}")
    if author == "person":
        text = TYPED[suffix](typist)
        text = text.rstrip() if typist.chance(0.2) else text
    else:
        with open("first.csv", "w", encoding="utf-8", newline="") as table:
            writer = csv.DictWriter(table, ["id", "POS", "AGR|GEN", "SG", "PL", "GLOSS"])
            writer.writeheader()
            writer.writerows({"id": name} | cells for name, cells in typist.rows() + typist.rows())
        stems = ["--forms", "SG", "--forms", "PL"] if suffix == "dtr" and typist.chance(0.6) else []
        result = run("convert", "first.csv", "-o", file, *stems)
        assert result.exit_code == 0, result.stderr
        text = file.read_text(encoding="utf-8")
    file.write_text(text, encoding="utf-8", newline=typist.random.choice(["\n", "\n", "\r\n"]))
    return file


def refusals_in_chain(run, suffix, author, seed):
    typist = Typist(Random(f"{suffix} {author} {seed}"))
    file, refusals = first_file(run, typist, suffix, author), 0
    for number in range(1, STEPS + 1):
        step, output = Step(run, typist, file), Path(f"{number}.{suffix}")
        output.unlink(missing_ok=True)
        result = step.carry_out(output)
        print(f"seed {seed}: {step.command} {file}\n{result.output}")
        assert file.read_bytes().decode() == step.before.text
        if result.exit_code:
            assert not output.exists()
            check_refusal(step, result.stderr)
            refusals += 1
        else:
            after = read(output, step.before)
            check_values(step, after, result.stderr)
            check_text(step, after)
            file = output
    return refusals


@pytest.mark.parametrize("author", ["person", "lexconv"])
@pytest.mark.parametrize("suffix", TYPED)
def test_edits_change_only_what_was_edited(run, suffix, author):
    refusals = sum(refusals_in_chain(run, suffix, author, seed) for seed in range(CHAINS))
    assert refusals <= CHAINS * STEPS / 10
