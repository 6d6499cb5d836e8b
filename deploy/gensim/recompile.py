"""A build backend that gives gensim 4.4.0, unchanged, compiled for the running Python.

gensim has no wheel for Python 3.14, and the C in its source archive is too old to compile there.
Its wheels hold newer C beside their binaries, so this compiles that. Once gensim publishes a wheel
for 3.14, depend on that and delete this folder.
"""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from setuptools import Distribution, Extension

_SOURCE = Path(__file__).with_name("source.txt")
_ITS_PLATFORM = "--python-version=3.13", "--platform=manylinux_2_28_x86_64", "--only-binary=:all:"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with TemporaryDirectory() as scratch:
        _run("pip", "download", "--no-deps", *_ITS_PLATFORM, "-r", _SOURCE, "--dest", scratch)
        _run("wheel", "unpack", *Path(scratch).glob("*.whl"), "--dest", scratch)
        (root,) = (path for path in Path(scratch).iterdir() if path.is_dir())
        _compile(root, Path(scratch, "objects"))
        tag = _retag(root)
        _run("wheel", "pack", root, "--dest-dir", wheel_directory)
    return f"{root.name}-{tag}.whl"


def _compile(root: Path, objects: Path) -> None:
    for binary in list(root.rglob("*.so")):
        binary.unlink()
    extensions = [
        Extension(
            ".".join(source.relative_to(root).with_suffix("").parts),
            [str(source)],
            include_dirs=[np.get_include()],
            extra_compile_args=["-g0"],
        )
        for source in (*root.rglob("*.c"), *root.rglob("*.cpp"))
    ]
    options = {"build_lib": str(root), "build_temp": str(objects), "parallel": True}
    build = Distribution({"ext_modules": extensions, "options": {"build_ext": options}})
    build.run_command("build_ext")


def _retag(root: Path) -> str:
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}{sys.abiflags}-{re.sub('[-.]', '_', sysconfig.get_platform())}"
    (header,) = root.glob("*.dist-info/WHEEL")
    header.write_text(f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n")
    return tag


def _run(module: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], check=True)
