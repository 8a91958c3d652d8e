#!/usr/bin/env bash
# inside.sh COMMAND...: runs a command in the Debian that setup.sh unpacks. All that it started ends with it.
#     packaging/wine/inside.sh wine python -m pytest tests/app/test_ledger.py
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/autoclawd-wine

# Wine's drive Z: is the root folder.
windows() { echo "Z:${1//\//\\}"; }

options=(
  --unshare-pid --die-with-parent --bind "$cache/debian" / --dev /dev --proc /proc --ro-bind /sys /sys
  --tmpfs /tmp --ro-bind-try /tmp/.X11-unix /tmp/.X11-unix --bind "$cache" "$cache" --bind "$root" "$root"
  --clearenv --setenv PATH /usr/bin --setenv HOME "$cache" --setenv LANG C.UTF-8 --setenv XDG_RUNTIME_DIR /tmp
  --setenv WINEPREFIX "$cache/prefix" --setenv WINEDEBUG "${WINEDEBUG:--all}"
  --setenv WINEPATH "$(windows "$cache/venv/Scripts");$(windows "$cache/git/bin");$(windows "$cache/icu")"
  # No offer to download Mono or Gecko, and no debugger's dialog. Asking the drivers is most of the cost of a `stat`.
  # NumPy needs Microsoft's own C library, and Qt the mscms that setup.sh makes.
  --setenv WINEDLLOVERRIDES "mscoree,mshtml=;winedbg.exe,winemenubuilder.exe,winedevice.exe=d;ucrtbase,mscms=n,b"
)
for file in passwd group hosts resolv.conf; do
  options+=(--ro-bind "/etc/$file" "/etc/$file")
done
# For the screen, and for downloading models.
for name in $(compgen -e | grep -Ex 'DISPLAY|HF_HUB_DISABLE_\w+|HF_ENDPOINT|https?_proxy|HTTPS?_PROXY'); do
  options+=(--setenv "$name" "${!name}")
done
options+=(--ro-bind "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" /etc/ca.pem --setenv SSL_CERT_FILE 'Z:\etc\ca.pem')

exec bwrap "${options[@]}" "$@"
