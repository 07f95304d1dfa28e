"""Lets pip build the wheel for this machine from a checkout, given Go."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    if shutil.which("go") is None:
        raise SystemExit("Building backtest from its source needs Go. Install that, or a wheel from a release.")
    platform = "/".join(subprocess.check_output(["go", "env", "GOOS", "GOARCH"], cwd=CHECKOUT, text=True).split())
    version = re.findall(r"^## (v\S+)", (CHECKOUT / "CHANGELOG.md").read_text(encoding="utf-8"), re.MULTILINE)[0]
    with tempfile.TemporaryDirectory() as out:
        release = ["go", "run", "./tools/release", "-out", out, "-only", platform, version + "-dev"]
        subprocess.run(release, cwd=CHECKOUT, check=True)
        (wheel,) = Path(out).glob("*.whl")
        shutil.copy(wheel, wheel_directory)
    return wheel.name
