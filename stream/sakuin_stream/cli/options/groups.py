"""Options that travel together, declared once as a dataclass."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def with_option_groups(command: Callable[..., Any], **unseen: object) -> Callable[..., Any]:
    """Show Typer the fields of each dataclass parameter, and hand the command the dataclass.

    `unseen` declares further options, which act through their callbacks alone.
    """
    parameters: list[inspect.Parameter] = []
    groups: dict[str, tuple[type, list[str]]] = {}
    for name, parameter in inspect.signature(command, eval_str=True).parameters.items():
        if isinstance(group := parameter.annotation, type) and is_dataclass(group):
            fields = inspect.signature(group, eval_str=True).parameters
            groups[name] = group, list(fields)
            parameters += fields.values()
        else:
            parameters.append(parameter)
    parameters += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=declared)
        for name, declared in unseen.items()
    ]

    @wraps(command)
    def run(**given: Any) -> Any:
        given = {name: value for name, value in given.items() if name not in unseen}
        for name, (group, fields) in groups.items():
            given[name] = group(**{field: given.pop(field) for field in fields})
        return command(**given)

    by_name = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    run.__signature__ = inspect.Signature(by_name)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
