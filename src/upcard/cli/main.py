"""The `upcard` command. Nothing heavy is imported until a command needs it, so that help is quick."""

import atexit
import functools
import gc
import io
import logging
import os
import re
import signal
import sys
import warnings
from typing import Annotated, Any

import typer

import upcard
from upcard.cli import (
    chart_commands,
    counting_commands,
    exact_commands,
    ramp_command,
    run_commands,
    simulation_commands,
    table_commands,
)
from upcard.cli.options import flattened
from upcard.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
)

_COMMANDS: list[Any] = [
    *(run_commands.run, run_commands.resume, run_commands.report, run_commands.tally, run_commands.parents),
    *(exact_commands.solve, exact_commands.evaluate, exact_commands.advise),
    *(exact_commands.dealer, exact_commands.removal, exact_commands.squares, exact_commands.worth),
    *(simulation_commands.simulate, simulation_commands.compare, simulation_commands.bankroll),
    ramp_command.ramp,
    *(counting_commands.indices, counting_commands.ceiling),
    *(chart_commands.show, chart_commands.export),
]
for command in _COMMANDS:
    app.command()(flattened(command))
app.command("list")(chart_commands.list_names)
app.command()(flattened(table_commands.play))
app.command()(flattened(table_commands.serve))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"upcard {upcard.__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Learn, solve, simulate and practise blackjack strategies. Start with: upcard run quickstart"""


def say(kind: str, message: object) -> None:
    """On standard error, without any control characters that a user's text may hold."""
    print(kind + re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", str(message)), file=sys.stderr)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say("", record.getMessage())


def main() -> None:
    # Imports make a great many objects that last, and searching them for cycles slows the start and the exit.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    # A shell starts background jobs with Ctrl-C ignored, and these too must be able to stop and save.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    logger = logging.getLogger("upcard")
    logger.handlers, logger.propagate = [_Notices()], False
    logger.setLevel(logging.INFO)
    with warnings.catch_warnings():
        say_once = functools.cache(say)
        warnings.showwarning = lambda message, *_, **__: say_once("Warning: ", str(message))
        try:
            app(prog_name="upcard")
        except InputError as error:
            say("Error: ", error)
            sys.exit(BAD_INPUT)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except OSError as error:
            say("Error: ", f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else error)
            sys.exit(BAD_INPUT)
