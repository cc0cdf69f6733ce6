"""Set up a local .venv, then start the app (`python run.py`) or test it (`python run.py test`).

Other arguments go on to `pca-explorer` or to pytest.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")


def install(extras: str) -> None:
    """Install once, and again when the requirements change."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    record = VENV / f"installed{extras}"
    if record.exists() and record.read_bytes() == wanted:
        return
    print("Installing into .venv. This takes a minute or two, the first time only.", flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PROGRAMS / "python"), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    subprocess.run([*pip, "install", "--editable", f".{extras}"], cwd=ROOT, check=True)
    record.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install("[dev]")
        pytest = [str(PROGRAMS / "python"), "-m", "pytest", "-n2", "--dist=worksteal", "-rs"]
        return subprocess.call([*pytest, *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([str(PROGRAMS / "pca-explorer"), *arguments])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("PCA Explorer needs Python 3.11 or newer.")
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("The installation failed, for the reason above. Mend that and run this again.")
    except KeyboardInterrupt:
        sys.exit(130)
