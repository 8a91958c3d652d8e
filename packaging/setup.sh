#!/usr/bin/env bash
# Prepares a Debian, Ubuntu or macOS machine: system packages, uv, a suitable Python, and .venv.
# "setup.sh test" also installs the virtual desktop that the tests drive, and "setup.sh wine" what unpacks Wine too.
# Does nothing when all is in place.
set -euo pipefail
cd "$(dirname "$0")/.."

APP_PACKAGES="git ca-certificates bubblewrap socat libportaudio2 libasound2-plugins libpulse0
  fonts-dejavu-core libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libx11-xcb1 libxkbcommon-x11-0
  libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render0
  libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-util1 libxcb-xfixes0 libxcb-xkb1"
TEST_PACKAGES="tigervnc-standalone-server novnc ffmpeg
  xvfb dbus openbox picom pulseaudio pulseaudio-utils xdotool espeak-ng speech-dispatcher speech-dispatcher-espeak-ng x11-utils curl chromium at-spi2-core libmagic1"

fail() { echo "$*" >&2; exit 1; }

install_debian_packages() {
  local installed missing="" sudo=""
  # Ubuntu 24.04 and Debian 13 added "t64" to the names of some libraries.
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/t64$//; s/^installed //p')
  for package in "$@"; do
    grep -qxF "$package" <<<"$installed" || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  echo "These system packages will be installed:$missing"
  if [ -t 0 ]; then
    read -r -p "Install them? [Y/n] " answer
    case "$answer" in [Nn]*) fail "Nothing was installed. To do it yourself: sudo apt-get install$missing" ;; esac
  fi
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq &&
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing ||
    fail "The packages could not be installed. As an administrator, run: apt-get install$missing"
}

if [ "$(uname)" = Darwin ]; then
  IFS=. read -r major minor _ <<<"$(sw_vers -productVersion)"
  # Qt's wheel is labelled 14.0, and so installs on versions where it cannot start.
  [ $((major * 100 + ${minor:-0})) -ge 1404 ] || fail "AutoClawd needs macOS 14.4 or later. Run Software Update."
  # iCloud marks all that is in a dot folder as hidden, and Python and Qt pass over hidden files.
  # It leaves a folder with this ending alone.
  if [ ! -L .venv ]; then
    rm -rf .venv
    ln -s venv.nosync .venv
  fi
fi

uv=$(command -v uv || true)
[ -n "$uv" ] && "$uv" --version >/dev/null 2>&1 || uv=""

if command -v apt-get >/dev/null; then
  packages=$APP_PACKAGES
  case "${1:-}" in
    test) packages="$packages $TEST_PACKAGES" ;;
    wine) packages="$packages $TEST_PACKAGES mmdebstrap debian-archive-keyring xz-utils" ;;
  esac
  [ -n "$uv" ] || python3 -c "import ensurepip" 2>/dev/null || packages="$packages python3 python3-venv"
  install_debian_packages $packages
elif [ "$(uname)" != Darwin ]; then
  echo "There is no apt here, so see to the equivalents of these packages yourself:" $APP_PACKAGES >&2
fi
# On macOS, git and python3 come with make, and the wheels carry PortAudio and Qt.

# The Makefile finds uv at .uv/bin/uv, whether it is the user's own or a private one.
if [ ! -x .uv/bin/uv ]; then
  rm -rf .uv
  if [ -n "$uv" ]; then
    mkdir -p .uv/bin && ln -s "$uv" .uv/bin/uv
  else
    echo "Installing uv into .uv"
    python3 -m venv .uv && .uv/bin/python -m pip install --quiet uv
  fi
fi

wanted=$( (pwd && cat pyproject.toml packaging/constraints.txt) | cksum)
if [ ! -x .venv/bin/python ] || [ "$(cat .venv/.built 2>/dev/null)" != "$wanted" ]; then
  echo "Building .venv"
  # uv downloads a Python if this machine has none that fits.
  [ -x .venv/bin/python ] || .uv/bin/uv venv --quiet --clear --python ">=3.11,<3.13" "$(readlink .venv || echo .venv)"
  .uv/bin/uv pip install --quiet --python .venv --compile-bytecode \
    --constraints packaging/constraints.txt --group dev --editable .
  echo "$wanted" >.venv/.built
fi
