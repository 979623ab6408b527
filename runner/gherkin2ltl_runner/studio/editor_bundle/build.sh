#!/bin/sh
# Rebuilds the committed bundle of CodeMirror from the versions in package.json. It needs Node; the studio does not.
set -e
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$here/package.json" "$here/entry.js" "$work"
cd "$work"
npm install --no-audit --no-fund --silent
npx esbuild entry.js --bundle --minify --format=esm --legal-comments=none --outfile="$here/../static/codemirror.js" \
  --banner:js="/* CodeMirror, built by editor_bundle/build.sh. Its licences are in codemirror-licences.txt. */"
for package in $(npm ls --omit=dev --all --parseable | tail -n +2 | sort); do
  node -p "const { name, version } = require('$package/package.json'); '== ' + name + ' ' + version + ' ==\n'"
  cat "$package"/LICENSE*
  echo
done > "$here/../static/codemirror-licences.txt"
