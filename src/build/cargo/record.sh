#!/bin/sh
# Cargo runs this in place of rustc. It lets Cargo's own questions through, and writes down every
# other call: the working folder, the arguments, an empty word and the environment.
[ -n "$CARGO_CRATE_NAME" ] || exec "$@"
{
    printf '%s\0' "$PWD" "$@" ""
    env -0
    printf '\0'
} >>"$CARGO_HOME/calls"
