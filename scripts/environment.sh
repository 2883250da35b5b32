# Shared by the scripts in this checkout. Sets $root, and defines `sync`.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)

get_uv() {
    uv=$(command -v uv || echo "$root/.tools/bin/uv")
    [ ! -x "$uv" ] || return 0
    echo "Installing uv into $root/.tools" >&2
    # Debian's Python has pip or venv only where someone installed them, so take either.
    if python3 -m venv "$root/.tools" >/dev/null 2>&1; then
        "$root/.tools/bin/python" -m pip install --quiet uv >&2
    else
        rm -rf "$root/.tools"
        python3 -m pip install --quiet --target "$root/.tools" uv >&2
    fi
}

# Brings .venv up to the lock file, with the development tools unless given --no-dev.
sync() {
    stamp="$root/.venv/.synced${1-}"
    wanted="$root $(cat "$root/uv.lock" "$root/pyproject.toml" | cksum)"
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    echo "Setting up $root/.venv" >&2
    get_uv
    # A moved checkout's environment still points at the old place.
    [ ! -e "$stamp" ] || grep -qF "$root " "$stamp" || rm -rf "$root/.venv"
    UV_PROJECT_ENVIRONMENT="$root/.venv" "$uv" sync --project "$root" --frozen --inexact --compile-bytecode --quiet "$@"
    "$root/.venv/bin/python" -m compileall -q "$root/backend"
    printf '%s\n' "$wanted" >"$stamp"
}
