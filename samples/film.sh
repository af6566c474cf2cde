#!/bin/bash
# Cuts FOLDER/film.mp4 from the sample media, and FOLDER/people/ to enrol:  film.sh MEDIA FOLDER
#
# The first second of the passenger's clip is for enrolling, and the film has only the rest.
set -euo pipefail
media=$1 folder=$2
ffmpeg=(ffmpeg -nostdin -v error -y)
mkdir -p "$folder/people/Passenger"

"${ffmpeg[@]}" -i "$media/carphone_pristine.mp4" -frames:v 30 -crf 12 "$folder/people/Passenger/first-second.mp4"

# A photo as three seconds of video that drift sideways:  drift SIDE WIDTH
drift() {
    echo "scale=$1:-2,loop=89:1,settb=1/30,setpts=N,crop=$2:540:(iw-ow)*(0.3+t/12):0,setsar=1"
}
wide='pad=960:540:-1:-1,format=yuv420p'

"${ffmpeg[@]}" -i "$media/carphone_pristine.mp4" -framerate 30 -i "$media/astronaut.png" \
    -framerate 30 -i "$media/grace_hopper.jpg" -filter_complex "
    [0] trim=start_frame=30,settb=1/30,setpts=N,scale=720:540:flags=lanczos,setsar=1,split [man][man2];
    [man] $wide [first];
    [1] $(drift 800 720),$wide [second];
    [2] $(drift 800 720),$wide [third];
    [2] $(drift 480 320) [left];
    [man2] crop=320:540:170:0 [middle];
    [1] $(drift 540 320) [right];
    [left][middle][right] hstack=3,$wide [fourth];
    [first][second][third][fourth] concat=4,settb=1/30,setpts=N" -r 30 -preset veryfast -crf 20 "$folder/film.mp4"
