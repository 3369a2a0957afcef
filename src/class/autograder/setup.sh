#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the autograder's image.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=/dev/null
. "$here/settings.sh"
: "${rust_version:?}" "${languages?}" "${isolation:?}" "${references?}" "${tools?}"
export PATH=$PATH:$HOME/.cargo/bin:/opt/cargo/bin GAVEL_CACHE_DIR=$here/cache DEBIAN_FRONTEND=noninteractive

# Under the layer `user`, permissions are what keeps programs from the course.
chmod o-rwx "$here"
chmod +x "$here/gavel" "$here/run_autograder"
if ! "$here/gavel" --version; then
    echo "This gavel does not run here. Export again with --binary and a build for $(uname -sm)." >&2
    exit 1
fi

# need COMMAND PACKAGE...
need() {
    command -v "$1" >/dev/null && return
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends "${@:2}"
}

for language in $languages; do
    case $language in
    rust)
        need cc gcc libc6-dev
        if ! command -v rustc >/dev/null; then
            need curl curl ca-certificates
            # Not in root's home, which programs that run as another user cannot enter.
            export RUSTUP_HOME=/opt/rustup CARGO_HOME=/opt/cargo
            echo "export RUSTUP_HOME=$RUSTUP_HOME CARGO_HOME=$CARGO_HOME" >>"$here/settings.sh"
            curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs |
                sh -s -- -y --profile minimal --component clippy,rustfmt --default-toolchain "$rust_version"
        fi
        ;;
    c) need gcc gcc libc6-dev ;;
    cpp) need g++ g++ ;;
    python) need python3 python3 ;;
    java) need javac default-jdk-headless ;;
    esac
done

# The course's own, for a language or a compiler that the lines above do not install.
if [ -f "$here/course/gradescope-setup.sh" ]; then
    bash "$here/course/gradescope-setup.sh"
fi

# Without one of these, every student of its language would get a judge error.
while read -r tool; do
    [ -n "$tool" ] || continue
    need "$tool" "$tool" </dev/null || true
    if ! command -v "$tool" >/dev/null; then
        echo "The course needs $tool. Install it in gradescope-setup.sh, and export again." >&2
        exit 1
    fi
done <<<"$tools"

# Builds the checkers and makes the cases now, rather than in each student's ten minutes.
while IFS=$'\t' read -r problem reference; do
    [ -n "$problem" ] || continue
    "$here/gavel" -C "$here/course" grade --isolation "$isolation" --problem="$problem" -- "$reference" </dev/null ||
        echo "The reference of $problem was not accepted here. Test the autograder before students use it." >&2
done <<<"$references"
