"""Time a call in R, without R's start-up or the transfer of the data."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from pca_core.base import Floats

NOT_INSTALLED = 3
SCRIPT = """
if (!suppressMessages(require({package}, quietly = TRUE))) quit(status = {missing})
X <- matrix(readBin("table.bin", "double", {cells}), ncol = {variables}, byrow = TRUE)
{setup}
times <- replicate({runs}, system.time(capture.output(result <- {call}))[["elapsed"]])
cat(min(times))
"""


def r_seconds(package: str, call: str, X: Floats, setup: str = "", runs: int = 2) -> float | None:
    """The best time of `call` on X; None, with a printed line, if R or the package lacks."""
    if shutil.which("Rscript"):
        script = SCRIPT.format(
            package=package,
            missing=NOT_INSTALLED,
            cells=X.size,
            variables=X.shape[1],
            call=call,
            setup=setup,
            runs=runs,
        )
        with tempfile.TemporaryDirectory() as folder:
            X.tofile(Path(folder, "table.bin"))
            Path(folder, "peer.R").write_text(script)
            done = subprocess.run(["Rscript", "peer.R"], cwd=folder, capture_output=True, text=True)
        if done.returncode != NOT_INSTALLED:
            done.check_returncode()
            return float(done.stdout.split()[-1])
    print(f"Skipped, as R's {package} is not installed: {call}")
    return None
