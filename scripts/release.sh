#!/usr/bin/env bash
# Builds a static gavel and packs it as `cargo binstall` expects. Prints the archive's path.
#
# Usage: scripts/release.sh [TARGET]
# TARGET is a Linux target of Rust, by default this machine's. Its static C library must be installed.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${1:-$(rustc --print host-tuple)}
if [[ $target != *-linux-* ]]; then
    echo "Only Linux has static programs; name a target such as x86_64-unknown-linux-gnu." >&2
    exit 2
fi
version=$(cargo pkgid | sed 's/.*[#@]//')
built=${CARGO_TARGET_DIR:-target}

# With --target, these flags do not reach build scripts and macros, which cannot be static.
RUSTFLAGS="-Ctarget-feature=+crt-static -Cstrip=symbols" cargo build --release --locked --target "$target"

staged=$(mktemp -d)
trap 'rm -rf "$staged"' EXIT
mkdir "$staged/gavel-$version"
cp -R "$built/$target/release/gavel" README.md LICENSE docs "$staged/gavel-$version/"

mkdir -p "$built/dist"
archive=gavel-$version-${target%%-*}-linux.tgz
tar --create --gzip --owner=0 --group=0 --file "$built/dist/$archive" --directory "$staged" "gavel-$version"
(cd "$built/dist" && sha256sum "$archive" >"$archive.sha256")
echo "$built/dist/$archive"
