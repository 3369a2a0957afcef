#!/usr/bin/env bash
# Gradescope runs a copy of this, in /autograder, for each submission.
set -uo pipefail
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
here=$root/source
results=$root/results/results.json

# Under the layer `user`, permissions are what keeps programs from the course and the results.
chmod o-rwx "$root"

# This stands if gavel cannot finish. Gradescope refuses a file without a score.
mkdir -p "$root/results"
cat >"$results" <<'END'
{"score": 0, "extra_data": {"is_final": false}, "tests": [],
 "output": "Grading could not be finished, so this score is not your mark. Please tell your teacher."}
END

# shellcheck source=/dev/null
. "$here/settings.sh"
: "${isolation:?}" "${time_scale:?}" "${flags:?}"
export PATH=$PATH:${HOME:-/root}/.cargo/bin:/opt/cargo/bin GAVEL_CACHE_DIR=$here/cache

# The submission becomes a class of one, so that its files are matched as they are in any class.
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
mkdir "$work/upload" && cp -RP "$root/submission/." "$work/upload/submission" || exit
printf 'id\nsubmission\n' >"$work/roster.csv"

[ -f "$root/submission_metadata.json" ] && flags+=("--gradescope-metadata=$root/submission_metadata.json")

# One job, since the container has a fraction of a core.
"$here/gavel" -C "$here/course" class "$work/upload" --roster "$work/roster.csv" --out "$work/out" \
    --jobs 1 --isolation "$isolation" --time-scale "$time_scale" --gradescope "$results" "${flags[@]}"
echo "gavel ended with exit code $?"
