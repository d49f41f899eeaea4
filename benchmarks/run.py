"""The speed figures of docs/figures.md.

    python benchmarks/run.py [SECTION...]

LEXCONV_CORPUS names the corpus. With no section, all are run.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import lexica
import macroclasses
from timing import (
    CORPUS,
    ERG_LEXICON,
    call,
    command,
    lexconv,
    print_header,
    print_row,
    pydelphin_parse,
)

HERE = Path(__file__).resolve().parent
TABLES = CORPUS / "tables"
NOUNS = TABLES / "german-nouns-endings.tsv.gz"
LATIN = TABLES / "whitaker-inflects.tsv"
VERBS = CORPUS / "paradigms/deu-verbs.tsv"
SIZES = (10, 1_785, 17_850)
READABLE = ("avm", "tdl", "dtr", "xml", "csv", "tsv", "xlsx", "json")


def latin(entries):
    return lexica.resized(LATIN, entries, Path(f"latin{entries}.tsv"))


def targets():
    config = CORPUS / "tdl/erg/ace/config.tdl"
    loaded = "import lexconv; lexconv.read"
    compact = ("--method", "compact", "-o", "a.tdl")
    jobs = {
        "read the ERG's lexicon, API": lambda: call(f"lexconv.read('{ERG_LEXICON}')", loaded),
        "whitaker-inflects to TDL": lambda: lexconv("convert", LATIN, "-o", "a.tdl"),
        "phoible to DATR": lambda: lexconv("convert", TABLES / "phoible.tsv", "-o", "a.dtr"),
        "german-nouns-endings to DATR": lambda: lexconv("convert", NOUNS, "-o", "a.dtr"),
        "deu-verbs to DATR": lambda: lexconv("convert", VERBS, "-o", "a.dtr"),
        "`evaluate` of whitaker-inflects": lambda: lexconv("evaluate", LATIN),
        "whitaker-inflects to TDL, compact": lambda: lexconv("convert", LATIN, *compact),
        "`check` of the ERG": lambda: lexconv("check", config),
        "`lexconv --help`": lambda: lexconv("--help"),
        "ten entries to TDL": lambda: lexconv("convert", latin(10), "-o", "a.tdl"),
    }
    print_header("Against P", "job", "time, memory", "P", "in P", "target")
    limits = (0.2, 0.6, 1, 1.2, 1.5, 8, 3, 8, 0.05, 0.2)
    for (name, job), target in zip(jobs.items(), limits, strict=True):
        unit, cost = pydelphin_parse(), job()
        print_row(name, cost, f"{unit:.2f} s", f"{cost.seconds / unit:.2f}", target)

    print_header("Against peers", "job", "lexconv", "peer", "time ratio")
    ours = lexconv("convert", ERG_LEXICON, "--method", "flat", "-o", "a.tdl")
    rewrite = "from delphin import tdl; open('b.tdl', 'w', encoding='utf-8').writelines("
    rewrite += f"tdl.format(x) + '\\n' for _, x, _ in tdl.iterparse('{ERG_LEXICON}'))"
    rows = [
        ("the ERG's lexicon to flat TDL; PyDelphin", ours, command(sys.executable, "-c", rewrite))
    ]
    if shutil.which("ace"):
        compiling = command("ace", "-g", config, "-G", "erg.dat")
        rows.append(("`check` of the ERG; ACE compiling it", lexconv("check", config), compiling))
    for name, ours, theirs in rows:
        print_row(name, ours, theirs, f"{ours.seconds / theirs.seconds:.2f}")


def peers():
    for title, script in (("NLTK", "bracket_readers.py"), ("Sussex DATR", "datr_dump.py")):
        print(f"\nAgainst {title}\n", flush=True)
        subprocess.run([sys.executable, HERE / script], check=True)
    macroclasses.main()


def _by_size(title, jobs):
    """`jobs` takes the stem of one size's files, and gives each job's name and cost."""
    columns = []
    for entries in SIZES:
        table = latin(entries)
        outputs = [f"-o{table.stem}.{suffix}" for suffix in READABLE if suffix != "tsv"]
        if not Path(f"{table.stem}.json").exists():
            lexconv("convert", table, *outputs)
        columns.append(dict(jobs(table.stem)))
    print_header(title, "job", *(f"{entries:,} entries" for entries in SIZES), "last step")
    for name in columns[0]:
        costs = [column[name] for column in columns]
        print_row(name, *costs, f"{costs[2].seconds / costs[1].seconds:.1f} times")


def commands():
    new = lexica.resized(LATIN, 5, Path("new.tsv"))

    def jobs(stem):
        for name, first, more in (
            ("convert", f"{stem}.tsv", ["-o", "a.tdl"]),
            ("diff", f"{stem}.tsv", [f"{stem}.tdl"]),
            ("evaluate", f"{stem}.tsv", []),
            ("check", f"{stem}.tdl", []),
            ("query", f"{stem}.dtr", []),
            ("audit", f"{stem}.tsv", []),
            ("compare", f"{stem}.json", [f"{stem}.xml"]),
            ("add", f"{stem}.json", [str(new), "-o", "a.json"]),
        ):
            yield f"`{name}`", lexconv(name, first, *more)
            arguments = (first, *(word for word in more if word != "-o"))
            # A dump is evaluated as it is consumed.
            consume = "list" if name == "query" else ""
            yield f"`{name}`, API", call(f"{consume}(lexconv.{name}{arguments})")

    _by_size("Commands", jobs)


def upkeep():
    """Time the jobs that follow a first conversion."""
    Path("new.tsv").write_text("id\nquabbeln\n")
    lexconv("convert", VERBS, "-o", "verbs.dtr")

    def jobs(stem):
        table, types = f"{stem}.tsv", f"{stem}.tdl"
        yield "`export`", lexconv("export", types, "-o", "keyed.tsv")
        yield "`export`, API", call(f"lexconv.export('{types}', 'keyed.tsv')")
        for whole, shorter in ((table, "edited.tsv"), ("keyed.tsv", "keyed.tsv")):
            lines = Path(whole).read_text().splitlines(keepends=True)
            Path(shorter).write_text("".join(lines[:-1]))
        yield "`update`", lexconv("update", types, "keyed.tsv", "--remove-missing", "-o", "a.tdl")
        yield (
            "`update`, API",
            call(f"lexconv.update('{types}', 'keyed.tsv', 'a.tdl', remove_missing=True)"),
        )
        yield "`--start`", lexconv("convert", "edited.tsv", "--start", types, "-o", "a.tdl")
        yield "`--start`, API", call(f"lexconv.convert('edited.tsv', 'a.tdl', start='{types}')")
        yield "`--to grammar`", lexconv("convert", table, "--to", "grammar", "-o", "a")
        yield "`--to grammar`, API", call(f"lexconv.convert('{table}', 'a', to_format='grammar')")

    _by_size("After a first conversion", jobs)
    print_header("Prediction", "job", "time, memory")
    adding = ("verbs.dtr", "new.tsv", "a.dtr")
    print_row("`add --complete`", lexconv("add", *adding[:2], "--complete", "-o", adding[2]))
    print_row("`add --complete`, API", call(f"lexconv.add(*{adding}, complete=True)"))


def formats():
    def jobs(stem):
        for suffix in READABLE:
            file = f"{stem}.{suffix}"
            yield f"read {suffix}, API", call(f"lexconv.read('{file}')")
            yield f"{suffix} to TSV", lexconv("convert", file, "-o", "a.tsv")
        setup = f"import lexconv; hierarchy = lexconv.read('{stem}.json')"
        for suffix in (*READABLE, "tex", "html", "svg", "dot"):
            yield f"write {suffix}, API", call(f"lexconv.write(hierarchy, 'a.{suffix}')", setup)
            kept = lexconv("convert", f"{stem}.json", "--method", "keep", "-o", f"a.{suffix}")
            yield f"JSON to {suffix}", kept

    _by_size("Readers and writers", jobs)


def dictionaries():
    sizes = (2_000, 20_000)
    header = ("job", *(f"{entries:,} entries" for entries in sizes), "time ratio")
    print_header("Field dictionaries", *header)
    samples = {
        CORPUS / "dictionaries/palula.sfm": r"(?ms)^\\lx .*?(?=^\\lx |\Z)",
        HERE.parent / "samples/swahili.lift": r"(?s)<entry .*?</entry>",
    }
    for sample, entry in samples.items():
        files = [lexica.repeated(sample, entry, n, Path(f"{n}{sample.suffix}")) for n in sizes]
        jobs = {"read, API": [call(f"lexconv.read('{file}')") for file in files]}
        for suffix in ("tsv", "dtr"):
            jobs[f"to {suffix}"] = [lexconv("convert", file, "-o", f"a.{suffix}") for file in files]
        for name, (small, large) in jobs.items():
            print_row(f"{sample.name} {name}", small, large, f"{large.seconds / small.seconds:.1f}")


def analysers():
    print_header("Analysers", "table", "to lexc", "to DATR", "time ratio", "target")
    for name in ("deu-verbs", "tur-nouns", "ara-verbs"):
        table = CORPUS / f"paradigms/{name}.tsv"
        ours = lexconv("convert", table, "--to", "lexc", "-o", "fst")
        theory = lexconv("convert", table, "-o", "a.dtr")
        print_row(name, ours, theory, f"{ours.seconds / theory.seconds:.2f}", 2)


def sketches():
    print_header("Paradigms for a paper", "table", "to LaTeX", "to DATR", "time ratio", "target")
    for name in ("lat-nouns", "tur-nouns", "que-nouns"):
        table = CORPUS / f"paradigms/{name}.tsv"
        ours, theory = (lexconv("convert", table, "-o", f"a.{suffix}") for suffix in ("tex", "dtr"))
        print_row(name, ours, theory, f"{ours.seconds / theory.seconds:.2f}", 2)


def grammars():
    print_header("Grammars", "table", "to grammar", "to DATR", "time ratio", "target")
    for name in ("deu-verbs", "tur-nouns", "ara-verbs"):
        table = CORPUS / f"paradigms/{name}.tsv"
        theory = lexconv("convert", table, "-o", "a.dtr")
        ours = lexconv("convert", table, "--to", "grammar", "-o", name)
        print_row(name, ours, theory, f"{ours.seconds / theory.seconds:.2f}", 2)
    # Each verb is held against three of the rules, which fit few of its forms.
    rules = re.findall(r"(?m)^(\S+) :=$", Path("deu-verbs/irules.tdl").read_text())[-3:]
    rows = (CORPUS / "paradigms/deu-verbs.tsv").read_text().splitlines()[1:]
    lines = [["lemma", *rules], *(row.split("\t")[:4] for row in rows)]
    Path("forms.tsv").write_text("".join("\t".join(line) + "\n" for line in lines))
    to_irregs = ("--grammar", "deu-verbs/ace/config.tdl", "--to", "irregs", "-o", "irregs.tab")
    ours = lexconv("convert", "forms.tsv", *to_irregs)
    theory = lexconv("convert", "forms.tsv", "--stem", "-o", "a.dtr")
    print_row("3 columns, to irregs", ours, theory, f"{ours.seconds / theory.seconds:.2f}", 2)


def growth():
    header = ("lexicon", "2,000 entries", "20,000 entries", "in P", "time ratio", "memory ratio")
    print_header("Ten times the entries", *header)
    for kind in lexica.KINDS:
        tables = [lexica.generated(kind, n, Path(f"{n}.tsv")) for n in (2_000, 20_000)]
        for suffix in ("tdl", "dtr"):
            _print_growth(f"{kind} to {suffix}", tables, "-o", f"a.{suffix}")
    print_header("Ten times the width, to TDL", "lexicon", "narrow", "wide", *header[-3:])
    widths = {
        "50 and 500 columns": [lexica.with_columns(n, Path(f"{n}.tsv")) for n in (50, 500)],
        "9 and 90 list items": [lexica.with_list_items(n, Path(f"{n}.avm")) for n in (9, 90)],
    }
    for kind, files in widths.items():
        for method in ("cohesive", "compact", "tdas"):
            _print_growth(f"{kind}, {method}", files, "--method", method, "-o", "a.tdl")


def _in_p(cost):
    return f"{cost.seconds / pydelphin_parse():.1f}"


def _print_growth(name, files, *options):
    small, large = (lexconv("convert", file, *options) for file in files)
    ratios = (f"{after / before:.1f}" for before, after in zip(small, large, strict=True))
    print_row(name, small, large, _in_p(large), *ratios)


def million():
    header = ("rows", "output", "100,000 entries", "in P", "1,000,000", "in P")
    print_header("German nouns over again, all different", *header)
    for kind, generate, suffixes in (
        ("each with its own gloss", lexica.with_glosses, ("dtr", "tdl", "xml")),
        ("each with random exceptions", lexica.with_exceptions, ("dtr",)),
    ):
        tables = [generate(NOUNS, n, Path(f"{n}.tsv")) for n in (100_000, 1_000_000)]
        for suffix in suffixes:
            small, large = (lexconv("convert", table, "-o", f"a.{suffix}") for table in tables)
            print_row(kind, suffix, small, _in_p(small), large, _in_p(large))


def make():
    print_header("samples/ through make", "command", "time, memory")
    common = ["make", "-C", HERE.parent, f"OUT={Path.cwd() / 'made'}"]
    command(*common)
    everything = ["-W", "lexconv/__init__.py"]
    print_row("`make`", command(*common, *everything))
    print_row("`make -j2`", command(*common, "-j2", *everything))
    print_row("`make`, nothing changed", command(*common))


def explorer():
    sys.path.insert(0, str(HERE.parent))
    from tests.browser import browser

    print_header("The explorer", "lexicon", "writing", "page", "opening in Chromium")
    cost, file = lexconv("convert", NOUNS, "-o", "a.html"), Path("a.html").resolve()
    with browser() as chromium:
        page = chromium.new_page()
        page.goto(file.as_uri())
        page.evaluate("new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))")
        milliseconds = page.evaluate("performance.now()")
    size = f"{file.stat().st_size / 1e6:.1f} MB"
    print_row("german-nouns-endings", cost, size, f"{milliseconds / 1000:.2f} s")


SECTIONS = {
    f.__name__: f
    for f in (
        targets,
        peers,
        commands,
        upkeep,
        formats,
        dictionaries,
        analysers,
        sketches,
        grammars,
        growth,
        million,
        make,
        explorer,
    )
}

if __name__ == "__main__":
    if not CORPUS.is_dir() or not set(sys.argv[1:]) <= set(SECTIONS):
        sys.exit(f"{__doc__}The sections: {', '.join(SECTIONS)}")
    os.environ["LEXCONV_CORPUS"] = str(CORPUS)
    if len(sys.argv) == 2:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            SECTIONS[sys.argv[1]]()
    else:
        # A command's peak memory starts at that of its parent, so each section starts afresh.
        for section in sys.argv[1:] or SECTIONS:
            subprocess.run([sys.executable, __file__, section], check=True)
