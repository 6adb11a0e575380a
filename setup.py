"""List the packages: setuptools cannot search several mapped folders from pyproject.toml alone."""

import tomllib
from pathlib import Path

from setuptools import find_namespace_packages, setup

folders = tomllib.loads(Path("pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
below = [
    f"{package}.{name}"
    for package, folder in folders.items()
    for name in find_namespace_packages(folder, exclude=["*__pycache__"])
]
setup(packages=[*folders, *below])
