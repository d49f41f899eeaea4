"""Refactor lexica into a copy of their grammar, and compare the two grammars in ACE.

    LEXCONV_CORPUS=... python -m benchmarks.refactoring
    python -m benchmarks.refactoring CONFIG LEXICON... --sentences FILE

The first form takes the corpus's real lexica. Several files of one grammar are refactored in turn.
Pairs are counted in the files as written. An entry's or a type's supertype is not a pair here.
The exit status is 1 if any sentence parses differently.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import lexconv
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar import load_grammar
from lexconv.formats.tdl.grammar.model_file import model_path
from lexconv.formats.tdl.reading.read import stated_pairs
from lexconv.formats.tdl.syntax.includes import load
from lexconv.model import TYPE
from tests.ace import Compiled, compile_grammar, ranked_readings

LEXICA = [("erg", "lexicon.tdl"), ("norsource", "lex_v.tdl")]


def pairs_in(*files: Path) -> int:
    """Count each definition by itself, since reading a lexicon gives an addendum to its entries."""
    definitions = load([Source.open(file) for file in files]).definitions
    return sum(len(pairs.keys() - {TYPE}) for pairs in stated_pairs([d] for d, _ in definitions))


def warnings_of(compiled: Compiled) -> list[str]:
    """Without line numbers, which move."""
    return sorted(re.sub(r":\d+", "", warning) for warning in compiled.warnings)


def install(config: Path, types: Path) -> None:
    """Include new types after the grammar's own, and take any copy of the model beside them."""
    grammar = load_grammar(config)
    last = [i for i, where, _ in grammar.loaded.includes if where and where.kind == "type"][-1]
    top = Path(last.source.name)
    lines = top.read_bytes().splitlines(keepends=True)
    lines.insert(last.source.line_of(last.start), f':include "{types.stem}".\n'.encode())
    top.write_bytes(b"".join(lines))
    shutil.copy(types, top.parent)
    if model := model_path(grammar):
        for copy in types.parent.glob(f"*{model.suffix}"):
            shutil.copy(copy, model)


def best_parse(readings: list[str]) -> str:
    """Give the first reading without its scores."""
    return re.sub(r" -?\d+\.\d{6}\b", "", "".join(readings[:1]))


def compare_parses(before: Compiled, after: Compiled, sentences: list[str]) -> tuple[str, bool]:
    """Describe how the readings and the best parses changed, and tell whether none did."""
    old, new = (ranked_readings(compiled.image, sentences) for compiled in (before, after))
    both = list(zip(sentences, old, new, strict=True))
    readings = [text for text, one, other in both if sorted(one) != sorted(other)]
    best = [text for text, one, other in both if best_parse(one) != best_parse(other)]
    for sentence in dict.fromkeys([*readings, *best]):
        print(f"parses differently: {sentence}", file=sys.stderr)
    return (
        f"{sum(map(bool, old)):,} to {sum(map(bool, new)):,} of {len(sentences):,} sentences parse,"
        f" with {sum(map(len, old)):,} to {sum(map(len, new)):,} readings."
        f" Other readings or scores: {len(readings):,}. Another best parse: {len(best):,},"
        f" of {sum(len(each) > 1 for each in old):,} ambiguous sentences."
    ), not (readings or best)


def measure(config: Path, lexica: Sequence[Path], sentences: list[str], scratch: Path) -> bool:
    """Print a row of the table, and tell whether the sentences parse as before."""
    root = Path(os.path.commonpath([file.resolve() for file in load_grammar(config).files]))
    copy = shutil.copytree(root, scratch / "grammar", copy_function=shutil.copyfile)
    config, *lexica = (copy / file.resolve().relative_to(root) for file in (config, *lexica))
    before = compile_grammar(config, scratch / "before.dat")
    pairs_before = pairs_after = 0
    seconds = 0.0
    for number, lexicon in enumerate(lexica):
        folder = scratch / str(number)
        folder.mkdir()
        output, types = folder / lexicon.name, folder / f"new-types-{number}.tdl"
        start = time.process_time()
        lexconv.convert(lexicon, output, grammar=config, types=types)
        seconds += time.process_time() - start
        pairs_before += pairs_in(lexicon)
        pairs_after += pairs_in(types, output)
        install(config, types)
        shutil.copy(output, lexicon)
    after = compile_grammar(config, scratch / "after.dat")
    cells = (
        f"{root.name}/{lexica[0].name if len(lexica) == 1 else f'{len(lexica)} files'}",
        f"{pairs_before:,} to {pairs_after:,} ({1 - pairs_after / pairs_before:.0%} saved)",
        f"{after.types - after.glbs - before.types + before.glbs:,}",
        f"{after.glbs - before.glbs:,}",
        f"{before.lexemes:,} to {after.lexemes:,}",
        "the same" if warnings_of(before) == warnings_of(after) else "DIFFERENT",
        f"{seconds:.0f} s",
    )
    print(f"| {' | '.join(cells)} |", flush=True)
    if not sentences:
        return True
    description, is_same = compare_parses(before, after, sentences)
    print(f"\n{description}")
    return is_same


def corpus_lexica() -> Iterator[tuple[Path, list[Path]]]:
    """Yield each configuration of the corpus, with its lexicon."""
    for folder, name in LEXICA:
        grammar = Path(os.environ["LEXCONV_CORPUS"], "tdl", folder)
        yield grammar / "ace" / "config.tdl", [grammar / name]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("config", nargs="?", type=Path, help="the grammar's ACE configuration")
    parser.add_argument("lexica", nargs="*", type=Path, help="the lexicon files to refactor")
    parser.add_argument("--sentences", type=Path, help="a UTF-8 file with one sentence a line")
    given = parser.parse_args()
    if (given.config or given.sentences) and not given.lexica:
        parser.error("name the configuration and at least one lexicon file")
    text = given.sentences.read_text("utf-8") if given.sentences else ""
    sentences = list(filter(str.strip, text.splitlines()))
    print("| lexicon | pairs | new types | new GLBs | lexemes | ACE's warnings | CPU time |")
    print("|---|---|---|---|---|---|---|")
    for config, lexica in [(given.config, given.lexica)] if given.config else corpus_lexica():
        with tempfile.TemporaryDirectory() as scratch:
            if not measure(config, lexica, sentences, Path(scratch)):
                sys.exit(1)


if __name__ == "__main__":
    main()
