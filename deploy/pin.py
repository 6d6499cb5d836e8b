"""Print the versions of Sakuin's dependencies in this environment. After the tests have passed:

.venv/bin/python deploy/pin.py > deploy/constraints.txt
"""

import platform
import tomllib
from importlib.metadata import requires, version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def needed(requirements, extras=frozenset()):
    for requirement in map(Requirement, requirements or ()):
        marker = requirement.marker
        if not marker or any(marker.evaluate({"extra": extra}) for extra in {"", *extras}):
            yield canonicalize_name(requirement.name)
            yield from needed(requires(requirement.name), requirement.extras)


project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
python = ".".join(platform.python_version_tuple()[:2])
print(f"# The tested versions, on {platform.system()} with Python {python}. Written by pin.py.")
for name in sorted(set(needed(project["project"]["dependencies"]))):
    print(f"{name}=={version(name)}")
