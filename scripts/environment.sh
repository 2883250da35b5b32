# Shared by the scripts in this checkout. Sets $root and $uv, and defines `sync`.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)

uv=$(command -v uv || echo "$root/.tools/bin/uv")
if [ ! -x "$uv" ]; then
    echo "Installing uv into $root/.tools" >&2
    # Debian's Python has pip or venv only where someone installed them, so take either.
    if python3 -m venv "$root/.tools" >/dev/null 2>&1; then
        "$root/.tools/bin/python" -m pip install --quiet uv >&2
    else
        rm -rf "$root/.tools"
        python3 -m pip install --quiet --target "$root/.tools" uv >&2
    fi
fi

# Brings .venv up to the lock file, and leaves any other package in it alone.
sync() {
    UV_PROJECT_ENVIRONMENT="$root/.venv" "$uv" sync --project "$root" --frozen --inexact --quiet "$@"
}
