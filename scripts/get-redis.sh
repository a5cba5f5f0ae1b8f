#!/bin/sh
# Where no Redis is at hand, put conda-forge's into the checkout. Without one, fakeredis stands in.
[ -n "$REDIS_URL" ] && exit 0
command -v redis-server >/dev/null || command -v valkey-server >/dev/null && exit 0
conda=$(command -v micromamba || command -v mamba || command -v conda) || exit 0

if [ ! -x .redis/bin/redis-server ]; then
    echo "Getting redis-server from conda-forge. This happens once." >&2
    # It gets a home here to write to, and the user's settings to read.
    [ -f "$HOME/.condarc" ] && export CONDARC="${CONDARC:-$HOME/.condarc}"
    export HOME="$PWD/.cache/conda"
    export MAMBA_ROOT_PREFIX="$HOME" CONDA_PKGS_DIRS="$HOME/pkgs" XDG_CACHE_HOME="$HOME"
    mkdir -p "$HOME"
    "$conda" create --quiet --yes --prefix "$PWD/.redis" --override-channels --channel conda-forge \
        redis-server >&2 || { echo "That failed, so we go on without it." >&2; exit 0; }
fi
ln -sf "$PWD/.redis/bin/redis-server" .venv/bin/
