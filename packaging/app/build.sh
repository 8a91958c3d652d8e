#!/usr/bin/env bash
# build.sh [UV]: builds the packaged app into dist/, on macOS, Linux, or Windows with Git Bash.
set -euo pipefail
cd "$(dirname "$0")/../.."
uv=${1:-uv}
# PyInstaller imports onnxruntime to see what it needs.
export ORT_DISABLE_TELEMETRY=1

# An environment of its own, since PyInstaller packs whatever an optional import finds: neonize, for one.
"$uv" venv --quiet --allow-existing --python ">=3.11,<3.13" build/venv
"$uv" pip install --quiet --python build/venv --exact --reinstall-package autoclawd \
  --constraints packaging/constraints.txt --group app .
PATH="$PWD/build/venv/bin:$PWD/build/venv/Scripts:$PATH"
pyinstaller --noconfirm --log-level WARN packaging/app/autoclawd.spec
du -sh dist/AutoClawd*
