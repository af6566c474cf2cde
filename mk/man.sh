#!/bin/bash
# Makes a manual page of each program's and subcommand's --help:  man.sh VERSION FOLDER PROGRAM...
set -euo pipefail
version=$1 folder=$2
shift 2
rm -rf "$folder"
mkdir -p "$folder"

# page NAME SUMMARY SEE-ALSO <HELP
page() {
    awk -f mk/man.awk -v name="$1" -v summary="$2" -v others="$3" -v version="$version" >"$folder/$1.1"
}

for program; do
    name=$(basename "$program") help=$("$program" --help) others=
    while read -r command summary; do
        "$program" "$command" --help | page "$name-$command" "$summary" "$name(1)"
        others+="${others:+, }$name-$command(1)"
    done < <(sed -n '/^Commands:/,/^$/{/^  [a-z]/p}' <<<"$help")
    page "$name" "$(sed -n '/^$/{n;s/\..*//;s/./\l&/p;q}' <<<"$help")" "$others" <<<"$help"
done
