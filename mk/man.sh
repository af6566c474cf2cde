#!/bin/bash
# Makes a manual page of each program's and subcommand's --help:  man.sh VERSION FOLDER PROGRAM...
set -euo pipefail
version=$1 folder=$2
shift 2
rm -rf "$folder"
mkdir -p "$folder"

# page COMMAND SUMMARY SEE-ALSO
page() {
    local name
    name=$(basename "${1// /-}")
    help2man --no-info --locale=C.UTF-8 --version-string="$version" --source="eigentrack $version" \
        --include=<(printf '[NAME]\n%s \\- %s\n[SEE ALSO]\n%s\n' "$name" "$2" "$3") "$1" |
        sed "s/^\.TH [^ ]*/.TH ${name^^}/" >"$folder/$name.1"
}

for program; do
    name=$(basename "$program") help=$("$program" --help) others=
    while read -r command summary; do
        page "$program $command" "$summary" ".BR $name (1)"
        others+=".BR $name-$command (1)"$'\n'
    done < <(sed -n '/^Commands:/,/^$/{/^  [a-z]/p}' <<<"$help")
    page "$program" "$(sed -n '/^$/{n;s/\.$//;s/./\l&/p;q}' <<<"$help")" "$others"
done
