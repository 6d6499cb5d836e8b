"""Options from the environment and from a TOML file, for every command alike.

The command line wins over the environment, and that over the file. In the file, a key at the
top applies to every command that has the option, and a table such as `[worker]` to one command.
Both reach Typer as the context's defaults, so they meet the same checks as typed values.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from sakuin.errors import ConfigError

DEFAULT_FILE = Path("sakuin.toml")

_ORIGINS = "sakuin.origins"


class _Setting(NamedTuple):
    value: object
    origin: str


def _apply(context: typer.Context, file: str | None) -> None:
    path = Path(file) if file else DEFAULT_FILE
    settings = _from_file(path, context.find_root()) if file or path.is_file() else {}
    defaults, origins = {}, context.meta.setdefault(_ORIGINS, {})
    for key, option in _options(context.command):
        variable = "SAKUIN_" + key.upper().replace("-", "_")
        if value := os.environ.get(variable, "").strip():
            settings[key] = _Setting(value.split(",") if option.multiple else value, variable)
        if key in settings:
            defaults[option.name] = _as_typed(settings[key], option.multiple)
            origins[option.name] = settings[key].origin
    context.default_map = defaults


ConfigFile = Annotated[
    str | None,
    typer.Option(
        metavar="FILE",
        envvar="SAKUIN_CONFIG",
        show_envvar=False,
        help=f"A TOML file of options.  [default: {DEFAULT_FILE}, if it exists]",
        is_eager=True,
        callback=_apply,
    ),
]


def name_origin(error: typer.BadParameter) -> None:
    """Make the error name the variable or key, if the bad value was not typed."""
    if error.ctx and error.param and (name := error.param.name):
        source = error.ctx.get_parameter_source(name)
        if source is None or source.name != "COMMANDLINE":
            error.param_hint = error.ctx.meta.get(_ORIGINS, {}).get(name, error.param_hint)


def _from_file(path: Path, root: Any) -> dict[str, _Setting]:
    """Every key is checked, whichever command it is for, so that a slip shows at once."""
    known = {
        name: {key for key, _ in _options(root.command.get_command(root, name))}
        for name in root.command.list_commands(root)
    }
    top: dict[str, _Setting] = {}
    own: dict[str, _Setting] = {}
    for key, value in _dashed(_read(path)):
        if key in known and isinstance(value, dict):
            table = _checked(_dashed(value), known[key], f"{path} [{key}]")
            own |= table if key == root.invoked_subcommand else {}
        else:
            top |= _checked([(key, value)], set().union(*known.values()), str(path))
    return top | own


def _read(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise ConfigError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8, which TOML must be. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        advice = "Text goes in quotes, and a Windows path in single ones"
        raise ConfigError(f"{path} is not valid TOML: {error}. {advice}.") from None


def _checked(
    pairs: Iterable[tuple[str, object]], known: set[str], place: str
) -> dict[str, _Setting]:
    from difflib import get_close_matches

    settings = {}
    for key, value in pairs:
        if key not in known:
            near = get_close_matches(key.lower(), known, n=1)
            advice = f"Did you mean {near[0]!r}?" if near else "Keys are named as in --help."
            raise ConfigError(f"{place}: there is no option {key!r}. {advice}")
        settings[key] = _Setting(value, f"{key} in {place}")
    return settings


def _as_typed(setting: _Setting, is_repeatable: bool) -> str | list[str]:
    value = setting.value
    if isinstance(value, dict):
        value = [f"{name}={item}" for name, item in _flattened(value)]
    if is_repeatable:
        return [_word(item) for item in (value if isinstance(value, list) else [value])]
    if isinstance(value, list):
        raise ConfigError(f"{setting.origin} takes a single value.")
    return _word(value)


def _word(value: object) -> str:
    """As a shell would hand it over."""
    word = value.isoformat() if isinstance(value, date) else str(value)
    return str(Path(word).expanduser()) if word.startswith("~/") else word


def _dashed(table: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    return ((key.replace("_", "-"), value) for key, value in table.items())


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _options(command: Any) -> Iterator[tuple[str, Any]]:
    """A command's options by their long names, with those of any commands under it."""
    for parameter in command.params:
        flag = max(parameter.opts, key=len)
        if flag.startswith("--") and flag != "--config":
            yield flag.removeprefix("--"), parameter
    for inner in getattr(command, "commands", {}).values():
        yield from _options(inner)
