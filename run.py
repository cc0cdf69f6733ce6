"""Set up a local .venv, then start the app (`python run.py`) or test it (`python run.py test`).

Other arguments go on to `pca-explorer` or to pytest. The files to double-click only look for a
Python that can import this file, and run it.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("PCA Explorer needs Python 3.11 or newer, from https://www.python.org/downloads/")

from pca_explorer.locks import lock

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

INSTALLING = """\
Installing what PCA Explorer needs into the folder .venv. This takes a few minutes, the first time
only, and may be silent for a minute near the end.
"""
FAILED = """
The installation failed, for the reason above. It needs the internet, 1 GB of space in a folder that
you may change, and a 64-bit Python from 3.11 to 3.15 (on Windows, not the one for ARM64).
Mend that, and start again."""


def install(dev: bool = False) -> None:
    """Install once, and again when the requirements change or the Python of .venv has gone."""
    turn = lock("installing")  # without `:=`, so that an old Python gets as far as the message
    while turn is None:
        print("Waiting for the installation in another window...", end="\r", file=sys.stderr)
        time.sleep(1)
        turn = lock("installing")
    with turn:
        files = ["requirements.txt", "pyproject.toml"] if dev else ["requirements.txt"]
        wanted = b"".join((ROOT / name).read_bytes() for name in files)
        record, usable = VENV / ("installed[dev]" if dev else "installed"), _usable()
        if usable and record.exists() and record.read_bytes() == wanted:
            return
        print(INSTALLING, file=sys.stderr)
        # The app itself is not installed, which would tie .venv to this folder's present place.
        packages = ["--editable", ".[dev]"] if dev else ["--requirement", "requirements.txt"]
        pip = ["-m", "pip", "install", "--disable-pip-version-check", "--only-binary=:all:"]
        try:
            if not usable:
                venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
            subprocess.run([PYTHON, *pip, *packages], cwd=ROOT, stdout=sys.stderr, check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            if not usable:  # so that the next try can be with another Python
                shutil.rmtree(VENV, ignore_errors=True)
            told = isinstance(error, subprocess.CalledProcessError) and not error.output  # by pip
            sys.exit(FAILED if told else f"{error}\n{FAILED}")
        record.write_bytes(wanted)


def _usable() -> bool:
    try:
        return subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode == 0
    except OSError:
        return False


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    install(dev=testing)
    os.environ["PYTHONPATH"] = str(ROOT)  # this folder's code, even after a move or a copy
    if testing:
        os.chdir(ROOT)
        return _become("-m", "pytest", "-n2", "--dist=worksteal", "-rs", *arguments[1:])
    return _become("-P", "-m", "pca_explorer", *arguments)


def _become(*arguments: str) -> int:
    """Ctrl-C and `kill` are then the program's own to answer, so that it can tidy up."""
    if os.name != "nt":
        os.execv(PYTHON, [str(PYTHON), *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec, and tells both processes
    return subprocess.call([PYTHON, *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
