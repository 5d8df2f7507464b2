#!/usr/bin/env bash
# Takes one question from asking to done with the given idd, through a local remote.
set -euo pipefail
idd=$1
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch"

git init --quiet --bare remote.git
git init --quiet clone
cd clone
"$idd" setup --remote ../remote.git
id=$("$idd" ask --title "Does it run?" --body "On this machine." --option Yes --option No | cut -c1-64)
"$idd" reply "$id" A
"$idd" show "$id" --wait --timeout 30 | grep "Answer: A) Yes"
"$idd" inbox --take --session smoke
"$idd" "done" "$id"
"$idd" build
"$idd" check
