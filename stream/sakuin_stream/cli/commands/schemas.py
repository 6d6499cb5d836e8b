from pathlib import Path
from typing import Annotated

import typer


def schemas(
    *, out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write the files.")]
) -> None:
    """Write a JSON Schema for each kind of record."""
    from sakuin.events.schemas import schema_files
    from sakuin.files import atomic_write
    from sakuin_stream.cli.output import say

    files = schema_files()
    for name, content in files.items():
        with atomic_write(out / name) as file:
            file.write(content)
    say(f"schemas: {len(files)} written ({out})")
