"""The files to double-click, run.py, and a second start."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from pca_explorer import limits, locks
from pca_explorer.cli import parser, serve
from tests.browser.driver import ROOT, free_port

WINDOWS = os.name == "nt"
STARTER = "Start on Windows.bat" if WINDOWS else "Start on Mac.command"


@pytest.fixture
def folder(tmp_path):
    """The project in an awkward place, with a program that only says where it is."""
    place = tmp_path / "Zoë's PCA (1) & more"
    (place / "pca_explorer").mkdir(parents=True)
    for name in STARTER, "run.py", "pca_explorer/__init__.py", "pca_explorer/locks.py":
        shutil.copy(ROOT / name, place / name)
    (place / "pca_explorer/__main__.py").write_text("print(ascii(__file__))")
    (place / "requirements.txt").write_text("--no-index\n")
    return place


def installed(folder):
    """As run.py leaves it, without the seconds that installing pip takes."""
    venv.create(folder / ".venv", symlinks=not WINDOWS)
    (next(folder.glob(".venv/**/site-packages")) / "pip.py").touch()
    shutil.copy(folder / "requirements.txt", folder / ".venv/installed")
    return folder


def double_click(folder, python=Path(sys.executable).parent):
    """The exit status, and what the window shows."""
    environment = os.environ | {"PATH": f"{python}{os.pathsep}{os.defpath}", "PYTHONPATH": ""}
    done = subprocess.run(
        f'"{folder / STARTER}"', shell=True, env=environment, input=b"\n", capture_output=True
    )
    return done.returncode, (done.stdout + done.stderr).decode(errors="replace")


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_folder_runs_its_own_code_without_installing(folder, carry):
    there = folder.with_name("there, Ångström")
    carry(installed(folder), there, copy_function=shutil.copy)
    status, shown = double_click(there)
    assert (status, shown.strip()) == (0, ascii(str(there / "pca_explorer" / "__main__.py")))


def test_a_failed_installation_says_so_and_the_window_waits(folder):
    (installed(folder) / "requirements.txt").write_text("numpy")
    next(folder.glob(".venv/**/pip.py")).write_text("assert __name__ == 'pip', 'no network'")
    status, shown = double_click(folder)
    assert status == 1 and "no network" in shown and "The installation failed" in shown
    assert "exit status" not in shown and "has stopped" in shown
    assert "Press" in shown or WINDOWS  # which says it in the user's language


def test_without_a_python_that_will_do_it_says_where_to_get_one(folder):
    script = (folder / "run.py").read_text("utf-8").replace("< (3, 11)", "< (4, 0)")
    (folder / "run.py").write_text(script, "utf-8")
    status, shown = double_click(folder)
    assert status == 1 and "1. Get it from https://www.python.org/downloads/" in shown


def test_each_starter_has_its_systems_line_ends():
    batch = (ROOT / "Start on Windows.bat").read_bytes()
    assert batch.isascii() and batch.count(b"\r\n") == batch.count(b"\n")
    assert b"\r" not in (ROOT / "Start on Mac.command").read_bytes()


def test_a_lock_is_free_again_when_its_holder_lets_go(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for note in "8501", "85":
        with locks.lock("running") as held:
            print(note, end="", file=held, flush=True)
            assert locks.lock("running") is None and locks.holders_note("running") == note


def test_a_second_start_opens_the_running_app(tmp_path):
    ports = free_port(), free_port()
    program = (
        "import webbrowser; from pca_explorer.cli import main, serve;"
        "webbrowser.open = lambda address: print('opens', address, flush=True);"
        f"serve._USUAL_PORTS = {ports}; main([])"
    )
    command, opening = [sys.executable, "-c", program], f"opens http://127.0.0.1:{ports[0]}"
    options = {"cwd": ROOT, "env": os.environ | {"TMPDIR": str(tmp_path)}, "encoding": "utf-8"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as first:
        try:
            assert "Starting" in first.stdout.readline()
            assert opening in subprocess.check_output(command, timeout=120, **options)
            options["env"]["PCA_EXPLORER_MAX_FILE_MB"] = "900"  # as a refusal of a file advises
            third = subprocess.run(command, timeout=120, capture_output=True, **options)
            assert "Close the window that started it" in third.stderr and not third.stdout
        finally:
            first.kill()


def test_an_update_in_place_is_another_version(tmp_path, monkeypatch):
    (code := tmp_path / "pca_core/fitting.py").parent.mkdir()
    code.touch()
    monkeypatch.setattr(serve, "__file__", str(tmp_path / "pca_explorer/cli/serve.py"))
    before = serve._version()
    assert serve._version() == before
    os.utime(code, (0, 1e9))
    assert serve._version() != before


@pytest.mark.skipif(WINDOWS, reason="Windows has no such signal")
def test_ending_run_py_lets_the_program_tidy_up(folder):
    (installed(folder) / "pca_explorer/__main__.py").write_text(
        "import signal, sys\n"
        "signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))\n"
        "print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, folder / "run.py"], **pipes) as started:
        started.stdout.readline()
        started.terminate()
        started.stdin.close()
        assert started.wait(120) == 7


def test_the_upload_box_takes_every_file_that_the_command_line_does():
    assert limits.upload_mb() * 1000**2 >= 500 * 1024**2
    settings = (ROOT / ".streamlit/config.toml").read_text("utf-8")
    assert f"maxUploadSize = {limits.upload_mb()} " in settings


def test_polars_is_loaded_by_a_thread_that_stays():
    """Or else the first upload crashes the server on Windows."""
    program = """
import asyncio, sys, threading
loaders = []
def note(event, details):
    if event == "import" and details[0] == "polars":
        loaders.append(threading.current_thread())
sys.addaudithook(note)
from pca_explorer.ui import server
async def start():
    async with server.PLUMBING["lifespan"](None):
        while not loaders:
            await asyncio.sleep(0.05)
        import pca_explorer.ui.frame
        if loaders[0] is not threading.current_thread():
            loaders[0].join(0.5)
        print(loaders[0].is_alive())
asyncio.run(start())
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, timeout=120)
    assert printed.strip() == b"True"


def test_a_folder_completed_by_a_windows_shell_loses_its_stray_quote(monkeypatch):
    options = parser()
    monkeypatch.setattr(sys, "platform", "win32")
    assert options.parse_args(["analyze", "a.csv", "--out", 'my results"']).out == "my results"
