"""Options from the environment and from a TOML file, for every command alike.

The command line wins over the environment, and that over the file. In the file, a key at the
top applies to every command that has the option, and a table such as `[worker]` to one command.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperOption

from sakuin.errors import ConfigError

DEFAULT_FILE = Path("sakuin.toml")


def add_settings(command: Any) -> None:
    """Give each option its SAKUIN_* variable, and the command a --config option."""
    for leaf in _leaves(command):
        for key, option in _options(leaf):
            option.envvar = option.envvar or "SAKUIN_" + key.upper().replace("-", "_")
            option.show_envvar = False
        leaf.params += _config_option()


def _config_option() -> list[Any]:
    """Declared on a command of its own, as Typer has no public way to make a lone option."""
    holder = typer.Typer(add_completion=False)

    @holder.command()
    def declare(
        config: str | None = typer.Option(
            None,
            metavar="FILE",
            envvar="SAKUIN_CONFIG",
            show_envvar=False,
            help="A TOML file of options.",
            show_default=f"{DEFAULT_FILE}, if it exists",
            is_eager=True,
            expose_value=False,
        ),
    ) -> None: ...

    options = typer.main.get_command(holder).params
    options[0].callback = _apply_file
    return options


def _apply_file(context: Any, _: Any, given: str | None) -> None:
    if not given and not DEFAULT_FILE.is_file():
        return
    path = Path(given or DEFAULT_FILE)
    root = context.find_root()
    settings = _read(path)
    own = settings.get(root.invoked_subcommand)
    _check_keys(settings, root, path)
    chosen = {key: value for key, value in settings.items() if not _is_table(key, value, root)}
    chosen |= own if isinstance(own, dict) else {}
    context.default_map = {
        option.name: _as_typed(chosen[key], option, f"{path}: {key}")
        for key, option in _options(context.command)
        if key in chosen
    }


def _read(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise ConfigError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8, which TOML must be. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path} is not valid TOML: {error}.") from None
    return {
        key.replace("_", "-"): {k.replace("_", "-"): v for k, v in value.items()}
        if isinstance(value, dict) and key != "field"
        else value
        for key, value in settings.items()
    }


def _is_table(key: str, value: object, root: Any) -> bool:
    return isinstance(value, dict) and key in root.command.list_commands(root)


def _check_keys(settings: dict[str, Any], root: Any, path: Path) -> None:
    known = {
        name: {
            key
            for leaf in _leaves(root.command.get_command(root, name))
            for key, _ in _options(leaf)
        }
        for name in root.command.list_commands(root)
    }
    for key, value in settings.items():
        if _is_table(key, value, root):
            _refuse_unknown(value, known[key], f"{path}, [{key}]")
        else:
            _refuse_unknown([key], set().union(*known.values()), str(path))


def _refuse_unknown(keys: Iterable[str], known: set[str], place: str) -> None:
    from difflib import get_close_matches

    for key in keys:
        if key not in known:
            near = get_close_matches(key.lower(), known, n=1)
            advice = f"Did you mean {near[0]!r}?" if near else "Keys are named as in --help."
            raise ConfigError(f"{place}: there is no option {key!r}. {advice}")


def _as_typed(value: object, option: Any, place: str) -> str | list[str]:
    """The value as it would be typed on the command line, so that it meets the same checks."""
    if isinstance(value, dict):
        value = [f"{name}={item}" for name, item in _flattened(value)]
    if isinstance(value, list) and not option.multiple:
        raise ConfigError(f"{place} takes a single value.")
    items = value if isinstance(value, list) else [value]
    typed = [item.isoformat() if isinstance(item, date) else str(item) for item in items]
    return typed if option.multiple else typed[0]


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _leaves(command: Any) -> Iterable[Any]:
    return getattr(command, "commands", {"": command}).values()


def _options(command: Any) -> Iterator[tuple[str, Any]]:
    for option in command.params:
        if isinstance(option, TyperOption) and option.expose_value:
            yield max(option.opts, key=len).lstrip("-"), option
