#!/bin/sh
# Double-click this file to start PCA Explorer. It finds a Python, and run.py does the rest.

fail() {
  printf '%s\n' "$@" "" "Press Return to close."
  read -r _
  exit 1
}

cd "$(dirname "$0")" && [ -f run.py ] || fail "This file works only inside the PCA Explorer folder."

for name in python3 python3.15 python3.14 python3.13 python3.12 python3.11 \
  /usr/local/bin/python3 /opt/homebrew/bin/python3 .venv/bin/python; do
  python=$(command -v "$name") || continue
  # Apple's own is too old, or only offers to install the developer tools.
  [ "$python" = /usr/bin/python3 ] && [ "$(uname)" = Darwin ] && continue
  "$python" -B -c "import run" >/dev/null 2>&1 || continue
  "$python" run.py || fail "" "PCA Explorer has stopped. Double-click this file to start it again."
  exit 0
done
fail "PCA Explorer needs Python 3.11 or newer, and found none on this computer. Python is free:" "" \
  "  1. Get it from https://www.python.org/downloads/ and install it." \
  "  2. Double-click this file again."
