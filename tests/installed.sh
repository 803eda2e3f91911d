#!/usr/bin/env bash
# Installs the package in a clean environment, from a wheel or from this repository's git URL, makes
# that read-only, and uses it from a directory outside the checkout.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
directory=$(mktemp -d)
trap 'chmod -R u+w "$directory"; rm -rf "$directory"' EXIT

case ${1:-} in
  wheel)
    "$checkout/.venv/bin/python" -m build --outdir "$directory" "$checkout" > "$directory/build.log"
    source=$(echo "$directory"/rrsf-*.whl)
    ;;
  git) source="git+file://$checkout" ;;
  *) echo "usage: $0 wheel|git" >&2; exit 2 ;;
esac
"$checkout/.venv/bin/python" -m venv "$directory/env"
"$directory/env/bin/pip" install --quiet --constraint "$checkout/envs/requirements.txt" "$source"
chmod -R a-w "$directory/env"
touch "$directory/installed"

mkdir "$directory/work"
cd "$checkout"
.venv/bin/python - "$directory/work" << 'PYTHON'
import pathlib, sys
from tests.workflow.project import QUICK, Project
Project.create(pathlib.Path(sys.argv[1]), **QUICK).build_command()
PYTHON

cd "$directory/work"
PATH="$directory/env/bin:$PATH"
rrsf check --configfile my.yaml > /dev/null
rrsf run --cores 2 --configfile my.yaml
test -s results/mine/report.html
test "$(rrsf predict results/mine c.csv | wc -l)" = 101
rrsf validate results/mine c --configfile my.yaml
rrsf run --cores 2 results/example/model.npz
test -s results/example/tables/signature.tsv
# Permissions do not bind root, so look as well.
test -z "$(find "$directory/env" -type f -newer "$directory/installed" ! -name '*.pyc')"
