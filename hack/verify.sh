#!/usr/bin/env bash
# Regenerates the generated files, and fails if that changed any.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

dirs=(api charts config docs)
before=$(mktemp -d)
trap 'rm -rf "$before"' EXIT
cp -R "${dirs[@]}" "$before"

make --no-print-directory generate manifests

stale=0
for dir in "${dirs[@]}"; do
  diff -ruN "$before/$dir" "$dir" || stale=1
done
if ((stale)); then
  echo "Generated files were out of date and have been regenerated: commit them." >&2
  exit 1
fi
