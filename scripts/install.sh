#!/bin/sh
# Installs the `motifbridge` command on macOS or Linux, for someone with no Python. Run it again to upgrade.
# Extras may follow: `sh scripts/install.sh train,plot`.
set -eu
cd "$(dirname "$0")/.."
extras=${1:-}

if ! command -v uv >/dev/null; then
    PATH="$HOME/.local/bin:$PATH"
    command -v uv >/dev/null || curl -LsSf https://astral.sh/uv/install.sh | sh
fi

# Python 3.12, because every system has wheels for it. uv fetches it if it is missing.
set -- --force --reinstall-package motifbridge --python 3.12
case $extras in *cuda* | *train*) set -- "$@" --torch-backend auto ;; esac
uv tool install "$@" ".${extras:+[$extras]}"
uv tool update-shell || true # it fails for a shell that it does not know, and then says what to add to PATH

if [ "$(uname)" = Linux ] && [ ! -e /dev/snd/seq ]; then
    echo "MIDI ports need the ALSA sequencer, which is not loaded."
    sudo modprobe snd-seq || true # the doctor says what is left to do
fi
"$(uv tool dir --bin)/motifbridge" doctor
echo "Done. In a new terminal, try: motifbridge demo"
