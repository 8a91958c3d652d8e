#!/usr/bin/env bash
# Sets up Wine, with Python, git and AutoClawd for Windows, in ~/.cache/autoclawd-wine. A step that is in place is skipped.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
cache=${XDG_CACHE_HOME:-$HOME/.cache}/autoclawd-wine
inside=$root/packaging/wine/inside.sh
uv=$root/.uv/bin/uv
MINGW=x86_64-w64-mingw32

fail() { echo "$*" >&2; exit 1; }

# Debian 12's Wine 8 is too old, so Debian 13's is unpacked beside the system, with a compiler for Windows.
debian() {
  local packages="wine wine64 libc-bin libfreetype6 libfontconfig1 libxrender1 libxrandr2 libxi6 libxcomposite1 libxfixes3
    libxcursor1 libgnutls30t64 fonts-dejavu-core base-files tzdata coreutils dash sed grep make gcc-mingw-w64-x86-64-win32
    libz-mingw-w64-dev"
  mmdebstrap --variant=extract --include="$packages" trixie debian
  # What the packages' own scripts would have done.
  local zlib=debian/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll
  cp debian/usr/$MINGW/lib/zlib1.dll $zlib
  printf 'Wine builtin DLL\0' | dd of=$zlib bs=1 seek=64 conv=notrunc
  ln -s wine-stable debian/usr/bin/wine
  ln -s wineserver-stable debian/usr/bin/wineserver
  # The zone of the tests of times.
  cp --remove-destination debian/usr/share/zoneinfo/Europe/Berlin debian/etc/localtime
}

prefix() {
  "$inside" sh -c 'wine wineboot --init && wineserver --wait'
  cp debian/usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf prefix/drive_c/windows/Fonts
  # Qt asks for the monitor's colour profile, with a call at which Wine aborts. This library says that there is none.
  printf 'void *%s(void) { return 0; }\n' OpenColorProfileW CloseColorProfile GetColorProfileFromHandle WcsCreateIccProfile |
    "$inside" $MINGW-gcc-win32 -shared -x c - -o prefix/drive_c/windows/system32/mscms.dll
}

python() {
  CONDA_OVERRIDE_WIN=10 micromamba create --yes --prefix "$cache/python" --platform win-64 \
    --override-channels --channel conda-forge python=3.12 icu=78
  # Wine's WMI never answers, and Python does without this module.
  rm python/DLLs/_wmi.pyd
}

# Qt calls the ICU that comes with Windows, which Wine lacks. This passes those calls on to conda-forge's.
icu() {
  mkdir icu
  cp python/Library/bin/icu{uc,dt}78.dll icu
  {
    echo EXPORTS
    "$inside" $MINGW-objdump -p icu/icuuc78.dll | sed -En 's/.* ((ucnv|UCNV)_\w+)_78$/\1 = icuuc78.\1_78/p'
  } >icu/icuuc.def
  "$inside" $MINGW-gcc-win32 -shared -o icu/icuuc.dll icu/icuuc.def
}

# The program of Git for Windows, built from Debian's source. MSYS2's git would behave as on POSIX.
git() {
  mkdir -p git/{bin,etc,source/lists/partial}
  cd git/source
  sed -n '1s/^deb /deb-src /p' "$cache/debian/etc/apt/sources.list" >sources.list
  local apt=(apt-get -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD")
  "${apt[@]}" update
  "${apt[@]}" source --download-only git
  tar --extract --strip-components 1 --file git_*.orig.tar.xz
  local make=(
    "$inside" make uname_S=MINGW MSYSTEM=MINGW64 CC=$MINGW-gcc-win32 AR=$MINGW-ar CFLAGS=-O0 LDFLAGS=-static
    RC="$MINGW-windres -O coff --preprocessor=$MINGW-cpp-win32" prefix=/ ETC_GITCONFIG=etc/gitconfig
    NO_ICONV=1 NO_CURL=1 NO_OPENSSL=1 NO_GETTEXT=1 USE_LIBPCRE= USE_NED_ALLOCATOR= HAVE_LIBCHARSET_H=
  )
  # Most of the time would go on reading windows.h for each file.
  "${make[@]}" --eval '%.h.gch: %.h; $(CC) -o $@ $(ALL_CFLAGS) $<' git-compat-util.h.gch
  "${make[@]}" --jobs 2 git.exe
  cp git.exe ../bin
  cd ..
  rm -rf source
  # What its installer chooses by default.
  printf '[core]\nautocrlf = true\nsymlinks = false\n' >etc/gitconfig
}

venv() {
  "$inside" wine python/python.exe -m venv --without-pip venv
  "$uv" pip install --directory "$root" --target "$cache/venv/Lib/site-packages" --python-platform x86_64-pc-windows-msvc \
    --python-version 3.12 --only-binary :all: --constraints packaging/constraints.txt --requirements pyproject.toml --group dev uv
  mv venv/Lib/site-packages/bin/uv.exe venv/Scripts
}

# Installed by uv for Windows, as a user's is, which makes autoclawd.exe.
wheel() {
  "$uv" build --wheel --out-dir wheel "$root"
  "$inside" wine uv pip install --python venv --offline --no-cache --no-deps --reinstall wheel/*.whl
}

# step NAME [INPUT]: makes the folder NAME again if its function or its input has changed.
step() {
  local wanted
  wanted=$( (declare -f "$1" && echo "${2:-}") | cksum)
  [ "$(cat "$1.built" 2>/dev/null)" != "$wanted" ] || return 0
  echo "Setting up $cache/$1"
  rm -rf "$1" "$1.built"
  trap "tail -n 20 '$cache/$1.log' >&2" EXIT
  ("$1") >"$1.log" 2>&1 </dev/null
  trap - EXIT
  echo "$wanted" >"$1.built"
}

[ "$(uname -sm)" = "Linux x86_64" ] || fail "Wine is set up only on Debian, on x86-64."
command -v micromamba >/dev/null || fail "Python for Windows comes from conda-forge. Install micromamba first."
mkdir -p "$cache"
cd "$cache"
step debian
step prefix "$(cat debian.built)"
step python
step icu "$(cat python.built)"
step git
step venv "$(cat python.built "$root/pyproject.toml" "$root/packaging/constraints.txt")"
step wheel "$(date +%s%N)"
