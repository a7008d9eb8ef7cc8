#!/bin/sh
# score.sh BENCH OUT [options of plotlift digitize]: read a benchmark's figures, then run its referee.
# BENCH holds images/ and truth/, or is a folder of figures with truth/ beside it.
# WORST=N lists the worst figures; leave it unset on figures that must stay unopened.
set -eu
bench=$1 out=$2
shift 2

first() {
    for path in "$@"; do
        if [ -e "$path" ]; then printf '%s\n' "$path" && return; fi
    done
    echo "score.sh: $1 does not exist" >&2 && exit 2
}

figures=$(first "$bench/images" "$bench")
truth=$(first "$bench/truth" "$bench/../truth")
referee=$(first "$bench/score.py" "$bench/../score.py" "$bench/../../score.py" ../shared/bench/score.py)

plotlift digitize "$figures" --out "$out" "$@" || [ $? -eq 1 ]  # a failed figure is scored too
python "$referee" "$truth" "$out" --only-run --worst "${WORST:-0}" --json "$out.json"
python "$(dirname "$0")/causes.py" "$truth" "$out.json"
