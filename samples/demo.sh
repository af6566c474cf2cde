#!/bin/bash
# Enrols one man, and names him among strangers in a short film:  demo.sh EIGENTRACK MEDIA FOLDER
# ENGINE=neural or ENGINE=classic chooses the engine, and fetches no nets.
set -euo pipefail
eigentrack=$1 media=$2 folder=$3 engine=${ENGINE:-}

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

if [[ -z $engine ]]; then
    engine=neural
    echo "Getting the nets"
    if ! reason=$("$eigentrack" models --quiet 2>&1); then
        echo "Running the classic engine, which needs no nets (${reason#eigentrack: })"
        engine=classic
    fi
fi

"$(dirname "$0")/film.sh" "$media" "$folder"
rm -f "$folder/people.db"
show "$eigentrack" enroll -g "$folder/people.db" --engine "$engine" "$folder/people"
show "$eigentrack" track -g "$folder/people.db" --force -o "$folder/annotated.mp4" \
    -o "$folder/faces.csv" -o "$folder/who.ranges.csv" "$folder/film.mp4"
printf '\nWho appears when:\n'
awk -F , 'NR > 1 { printf "  %-10s %4.1f s to %4.1f s\n", $(NF - 6), $(NF - 4), $(NF - 3) }' "$folder/who.ranges.csv"
printf '\nWatch %s\n' "$folder/annotated.mp4"
