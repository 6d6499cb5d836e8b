"""The deployment files, held against the command line that they call."""

import re
import tomllib
from pathlib import Path

import pytest
import typer
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from sakuin_stream.cli.app import app

ROOT = Path(__file__).parents[2]
KUBERNETES = ROOT / "deploy" / "kubernetes"


def load(path):
    return next(yaml.safe_load_all(path.read_text("utf-8")))


COMPOSE = load(ROOT / "deploy" / "compose.yaml")["services"]
WORKER = load(KUBERNETES / "workers" / "workers.yaml")["spec"]["template"]["spec"]
JOB = load(KUBERNETES / "common" / "retrain.yaml")["spec"]["jobTemplate"]["spec"]["template"][
    "spec"
]
CONTAINERS = [*WORKER["containers"], *JOB["initContainers"], *JOB["containers"]]


def options(name):
    command = typer.main.get_command(app).get_command(None, name)
    return {flag for option in command.params for flag in option.opts}


@pytest.mark.parametrize(
    "arguments", [COMPOSE["worker"]["command"], *(each["args"] for each in CONTAINERS)]
)
def test_every_option_exists(arguments):
    assert {argument.partition("=")[0] for argument in arguments[1:]} <= options(arguments[0])


def test_every_variable_is_an_option_of_the_worker():
    files = [*KUBERNETES.glob("*/kustomization.yaml"), KUBERNETES / "common" / "settings.yaml"]
    text = "".join(path.read_text("utf-8") for path in [*files, ROOT / "deploy" / "compose.yaml"])
    used = set(re.findall(r"SAKUIN_(\w+)[:=]", text))
    assert {"BROKER", "MODEL"} <= used
    assert {f"--{name.lower().replace('_', '-')}" for name in used} <= options("worker")


def test_compose_publishes_ports_on_loopback_alone():
    ports = [port for service in COMPOSE.values() for port in service.get("ports", [])]
    assert {port.partition(":")[0] for port in ports} == {"127.0.0.1"}


def test_the_image_has_the_projects_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert {each["image"] for each in [*CONTAINERS, COMPOSE["worker"]]} == {f"sakuin:{version}"}


def test_every_dependency_has_a_pin_that_it_allows():
    lines = (ROOT / "deploy" / "constraints.txt").read_text("utf-8").splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for requirement in map(Requirement, project["dependencies"]):
        if not requirement.marker or requirement.marker.evaluate({"sys_platform": "linux"}):
            assert pins[canonicalize_name(requirement.name)] in requirement.specifier
