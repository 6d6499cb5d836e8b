"""Finds the commands, and turns their failures into messages."""

import importlib
import pkgutil
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from sakuin.errors import SakuinError
from sakuin_stream.cli import commands
from sakuin_stream.cli.options.groups import with_option_groups
from sakuin_stream.cli.settings import ConfigFile, name_origin

# The order of a first day's use. Any other command follows these.
_FIRST = ("demo", "validate", "train", "backfill", "kafka", "send", "worker", "listings")


def _typer(**options: Any) -> typer.Typer:
    # Rich's help pages alone take longer to import than `sakuin --help` may take to answer.
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        **options,
    )


class _Commands(TyperGroup):
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: Any) -> list[str]:
        names = sorted(module.name for module in pkgutil.iter_modules(commands.__path__))
        return [name for name in _FIRST if name in names] + [n for n in names if n not in _FIRST]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        names = self.list_commands(ctx)
        # All of them for an unknown name, so that the nearest can be suggested.
        for name in [cmd_name] if cmd_name in names else names:
            if name not in self.commands:
                self.add_command(_load(name), name)
        return self.commands.get(cmd_name)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except typer.BadParameter as error:
            name_origin(error)
            raise
        except SakuinError as error:
            message = str(error)
        except BrokenPipeError:
            raise  # Typer ends quietly, as `sakuin listings | head` should
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            message = f"{where}{error.strerror or error}."
        except MemoryError:
            message = "Out of memory. Use a smaller input or a larger machine."
        from sakuin_stream.cli.output import say

        say(f"Error: {message}", style="red")
        raise typer.Exit(1)


def _load(name: str) -> Any:
    found = getattr(importlib.import_module(f"{commands.__name__}.{name}"), name)
    if isinstance(found, typer.Typer):
        holder = _typer(help=found.info.help, no_args_is_help=True)
        functions = [(c.name, c.callback) for c in found.registered_commands if c.callback]
    else:
        holder, functions = _typer(), [(name, found)]
    for command_name, function in functions:
        holder.command(command_name)(with_option_groups(function, config=ConfigFile))
    return typer.main.get_command(holder)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"sakuin {version('sakuin')}")
        raise typer.Exit


app = _typer(cls=_Commands, no_args_is_help=True)


@app.callback()
def _sakuin(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Keep a live page of articles for every keyword. Start with `sakuin demo`.

    Any option can also be set as SAKUIN_NAME in the environment, or in sakuin.toml.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # piped output is UTF-8, whatever the locale
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    app(prog_name="sakuin")
