"""Use the package as an outsider would: ``python -m scripts.package.check_install [README]``.

It is installed from a wheel and from a local git URL, each into a fresh environment without
Jupyter. There ``linimed tables`` and the README's example must run. Only what is
committed is installed.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from scripts import ROOT

EXAMPLE = re.compile(r"```python\n([^`]*from linimed import[^`]*)```")


def run(folder: Path, *command: str | Path) -> str:
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables["MPLBACKEND"] = "Agg"
    done = subprocess.run(command, cwd=folder, env=variables, text=True, capture_output=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def check(folder: Path, requirement: str, example: str) -> None:
    venv.create(folder, with_pip=True)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    run(folder, programs / "pip", "install", "--no-compile", requirement)
    installed = run(folder, programs / "pip", "list")
    if extras := re.findall(r"(?im)^(?:jupyter|ipy|sympy).*", installed):
        raise SystemExit(f"{requirement} brings in {extras}")
    tables = run(folder, programs / "linimed", "tables", "--trials", "10", "--format", "json")
    if (cells := len(json.loads(tables))) != 120:
        raise SystemExit(f"linimed tables gave {cells} cells, not 120")
    (folder / "example.py").write_text(example, encoding="utf-8")
    printed = run(folder, programs / "python", "-W", "error::UserWarning", "example.py")
    print(f"{requirement}: 120 cells, and the example ran\n{printed}", flush=True)


def main(readme: Path) -> None:
    example = EXAMPLE.search(readme.read_text(encoding="utf-8"))
    if example is None:
        raise SystemExit(f"{readme} has no Python example")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # Building from a clone keeps stale files out of the wheel, and litter out of the checkout.
        run(scratch, "git", "clone", ROOT, "clone")
        run(scratch, sys.executable, "-m", "pip", "wheel", "--no-deps", "./clone")
        (wheel,) = scratch.glob("*.whl")
        check(scratch / "from-wheel", str(wheel), example[1])
        check(scratch / "from-git", f"git+{ROOT.as_uri()}", example[1])


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "README.md")
