"""All that lxml finds in a generated file is in the flat output. No reader's code is used here."""

import csv
import random
from itertools import count

import pytest
from lxml import etree

import lexconv
from tests.tei.documents import outline

TEI = "{http://www.tei-c.org/ns/1.0}"
XML = "{http://www.w3.org/XML/1998/namespace}"
TAGS = "form orth gramGrp pos sense def cit quote hi oRef note choice sic corr etym lang lb odd"
ATTRIBUTES = ["n", "type", "target", f"{XML}lang", f"{XML}id", "{urn:other}n"]


class Generator:
    """Every text and attribute value is a word that occurs nowhere else."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = count()

    def word(self):
        return f"w{next(self.numbers)}é"

    def text(self):
        return self.random.choice([None, None, " ", self.word(), f" {self.word()} <&> "])

    def dictionary_part(self, parent, tag, depth=0):
        element = etree.SubElement(parent, TEI + tag)
        for name in self.random.sample(ATTRIBUTES, self.random.choice([0, 0, 1, 2])):
            element.set(name, self.word())
        mixed = self.random.random() < 0.4
        for _ in range(self.random.randrange(5 - depth) if depth < 4 else 0):
            child = self.dictionary_part(element, self.random.choice(TAGS.split()), depth + 1)
            child.tail = self.text() if mixed else None
        element.text = self.text() if mixed or not len(element) else None
        return element

    def structure(self, parent, depth=0):
        fs = etree.SubElement(parent, TEI + "fs", {} if depth else {"n": self.word()})
        if self.random.random() < 0.3:
            fs.set("type", self.word())
        for _ in range(self.random.randrange(1, 4)):
            self.value(etree.SubElement(fs, TEI + "f", name=self.word()), depth + 1)

    def value(self, parent, depth):
        tag = self.random.choice(
            ["symbol", "string", "fs", "vColl", "vAlt"][: 5 if depth < 3 else 2]
        )
        if tag == "fs":
            return self.structure(parent, depth)
        element = etree.SubElement(parent, TEI + tag)
        if tag == "symbol":
            element.set("value", self.word())
        elif tag == "string":
            element.text = f"{self.word()} {self.word()}"
        else:
            self.value(element, depth + 1)
            self.value(element, depth + 1)


def generated(seed, file, with_structures):
    generator = Generator(seed)
    body = etree.Element(TEI + "body", nsmap={None: TEI[1:-1], "o": "urn:other"})
    for _ in range(15):
        if with_structures and generator.random.random() < 0.5:
            generator.structure(body)
        else:
            generator.dictionary_part(body, generator.random.choice(["entry", "entryFree"]))
    file.write_bytes(etree.tostring(body))
    return body


@pytest.mark.parametrize("seed", range(20))
def test_every_text_attribute_and_entry_is_in_the_table(tmp_path, seed):
    body = generated(seed, tmp_path / "in.xml", with_structures=True)
    lexconv.convert(tmp_path / "in.xml", tmp_path / "out.csv", method="flat")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        headers, *rows = csv.reader(file)
    for entry, row in zip(body, rows, strict=True):
        cells = " ".join(
            f"{header} {cell}" for header, cell in zip(headers, row, strict=True) if cell
        )
        # A table puts a backslash before a space inside an item of a list.
        cells = cells.replace("\\ ", " ")
        assert [x for x in entry.xpath(".//text() | .//@*") if x.strip() not in cells] == []


@pytest.mark.parametrize("method", ["flat", "tdas"])
@pytest.mark.parametrize("seed", range(20))
def test_every_element_is_back_in_its_place_in_xml(tmp_path, seed, method):
    generated(seed, tmp_path / "in.xml", with_structures=False)
    lexconv.convert(tmp_path / "in.xml", tmp_path / "out.xml", method=method)
    assert outline((tmp_path / "out.xml").read_bytes()) == outline(
        (tmp_path / "in.xml").read_bytes()
    )
