"""Lets pip and build make the package from a checkout or from its source distribution, given Go."""

import os
import re
import shutil
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _build("wheel", wheel_directory)


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _build("editable", wheel_directory)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    return _build("sdist", sdist_directory)


def _build(kind: str, out: str) -> str:
    """Returns the name of the file."""
    if shutil.which("go") is None:
        raise SystemExit("Building backtest from its source needs Go. Install that, or a wheel from a release.")
    version = re.findall(r"^## (v\S+)", (CHECKOUT / "CHANGELOG.md").read_text(encoding="utf-8"), re.MULTILINE)[0]
    release = ["go", "run", "./tools/release", "-out", os.path.abspath(out), "-python", kind, version + "-dev"]
    return subprocess.check_output(release, cwd=CHECKOUT, text=True).strip()
