"""Running a command for its CPU time and memory, and the unit P."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

CORPUS = Path(os.environ.get("LEXCONV_CORPUS", "../shared/corpus")).resolve()
ERG_LEXICON = CORPUS / "tdl/erg/lexicon.tdl"
#: A command is run three times, or until it has taken this many seconds.
REPEAT_WITHIN = 6


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def _once(command):
    with tempfile.TemporaryFile() as messages:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=messages
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        messages.seek(0)
        said = messages.read().decode(errors="replace")
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{said}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024), said


def _best(run):
    costs = [run()]
    while len(costs) < 3 and sum(cost.seconds for cost in costs) < REPEAT_WITHIN:
        costs.append(run())
    return min(costs)


def command(*words):
    """The CPU time and peak memory of a whole command."""
    return _best(lambda: _once(words)[0])


def lexconv(*words):
    return command(sys.executable, "-m", "lexconv", *words)


def call(statement, setup="import lexconv"):
    """The CPU time of one statement in a new interpreter, and that interpreter's peak memory."""
    script = f"{setup}\nimport sys, time\nstart = time.process_time()\nresult = {statement}\n"
    script += "print('\\n', time.process_time() - start, file=sys.stderr)"

    def run():
        cost, said = _once([sys.executable, "-c", script])
        return cost._replace(seconds=float(said.split()[-1]))

    return _best(run)


def pydelphin_parse():
    """P: the seconds that PyDelphin's `iterparse` takes over the ERG's lexicon."""
    statement = f"sum(1 for _ in tdl.iterparse({str(ERG_LEXICON)!r}))"
    return call(statement, "from delphin import tdl").seconds


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(title, *cells):
    print(f"\n{title}\n")
    print_row(*cells)
    print("|---" * len(cells) + "|")
