"""Arguments and options that several commands share."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from loraicn.errors import InputError
from loraicn.model import option_names
from loraicn.model.expressions import evaluate_text
from loraicn.model.values import as_constant

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)


class Commands(click.Group):
    """Warns of an option that takes one value but is given several, where click keeps silent."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            rest = _with_entries_as_overrides(command, rest)
            lenient = click.Context(command, parent=ctx, resilient_parsing=True)
            _, _, given = command.make_parser(lenient).parse_args(list(rest))
            for option, count in Counter(given).items():
                if count > 1 and not option.multiple and not getattr(option, "is_flag", False):
                    repeated = f"{option.opts[-1]} is given {count} times"
                    click.echo(f"warning: {repeated}, and only the last counts", err=True)
        return name, command, rest


def _with_entries_as_overrides(command: click.Command, words: list[str]) -> list[str]:
    """`--KEY=VALUE`, as OMNeT++ takes an entry, is `--set KEY=VALUE` if no option has that name."""
    own = {name: each for each in command.params for name in each.opts}
    if isinstance(command, click.Group) or "--set" not in own:
        return words
    result: list[str] = []
    for previous, word in zip(["", *words], words, strict=False):
        option, equals, _ = word.partition("=")
        key = option.removeprefix("--")
        is_value = previous in own and not getattr(own[previous], "is_flag", False)
        is_entry = "." in key or key in option_names.OF_RUNS
        if equals and key != option and option not in own and is_entry and not is_value:
            word = f"--set={word[2:]}"
        result.append(word)
    return result


inis = click.argument("inis", metavar="INI...", type=PATH, nargs=-1, required=True)
folder = click.argument("folder", metavar="DIR", type=PATH)
config = click.option(
    "-c", "--config", help="The configuration in the ini file.  [default: General]"
)
run_filter = click.option(
    "-r",
    "--runs",
    "run_filter",
    metavar="FILTER",
    help="Run numbers such as 0,3,8-11, or a condition such as '$nodes < 28'.",
)
overrides = click.option(
    "--set",
    "overrides",
    metavar="KEY=VALUE",
    multiple=True,
    help="An ini entry that comes before all others; --KEY=VALUE is the same.",
)
jobs = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), help="Runs at a time.  [default: one per processor]"
)


def output(metavar: str, text: str, **more: Any) -> Callable[[Command], Command]:
    return click.option("-o", "--output", metavar=metavar, type=PATH, help=text, **more)


def duration(text: str) -> float:
    """In seconds, from `90` or `1.5min`."""
    try:
        seconds = float(
            as_constant(evaluate_text(f"{text}s" if text[-1:].isdigit() else text), "s")
        )
    except InputError as error:
        raise click.BadParameter(error.cause) from None
    if not 0 <= seconds < 4e9:
        raise click.BadParameter("it must be from 0 s to a century")
    return seconds
