"""Run the command line. Each command is a module that calls the API's function of its name."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from lexconv.cli.console import report
from lexconv.errors import LexconvError, Problem

COMMANDS = (
    "convert",
    "diff",
    "evaluate",
    "check",
    "query",
    "audit",
    "compare",
    "add",
    "complete",
    "export",
    "update",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"lexconv.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _errors_reported(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _errors_reported(ctx):
            return super().invoke(ctx)


@contextmanager
def _errors_reported(ctx: click.Context) -> Iterator[None]:
    status = 2
    try:
        yield
        return
    except LexconvError as error:
        problems = error.problems
    except MemoryError:
        problems = (Problem("out of memory; nothing was written"),)
    except KeyboardInterrupt:
        problems, status = (Problem("interrupted"),), 130
    except OSError as error:
        failure = Problem(str(error.strerror), str(error.filename or "<stdout>"))
        problems = () if isinstance(error, BrokenPipeError) else (failure,)
        _discard(1)
    try:
        report(problems)
    except OSError:
        _discard(2)
    ctx.exit(status)


def _discard(descriptor: int) -> None:
    """Python would otherwise fail again as it flushes the stream at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lexconv")
def main() -> None:
    """Turn a flat lexicon into an inheritance hierarchy, verified to hold the same entries.

    \b
    Example:
      lexconv convert nouns.csv -o nouns.tdl -o nouns.dtr -o nouns.xml
    """
    # The matrices are small, so further threads would mostly spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Python would otherwise search a whole grammar for garbage, just before the process ends.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
