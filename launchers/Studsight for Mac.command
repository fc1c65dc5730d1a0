#!/bin/sh
# Double-click to play. The first run fetches uv, Python and the libraries; later ones need no internet.
cd "$(dirname "$0")/.." || exit 1
PATH="$HOME/.local/bin:$PATH"
if ! command -v uv >/dev/null; then
  printf 'Studsight needs uv, a free Python installer from astral.sh. Press Return to fetch it. '
  read -r _
  curl -LsSf https://astral.sh/uv/install.sh | sh
fi
if ! uv run --no-dev studsight play "$@"; then
  printf 'Press Return to close. '
  read -r _
fi
