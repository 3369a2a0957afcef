//! What a program cannot do, under each layer and as each kind of user.
//!
//! Every test aims only at files, listeners and processes of its own making. Every program is
//! bounded, so a broken guard fails its test and harms nothing. Each has a control, which shows
//! that the same program succeeds with no guard.

#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod setup;

/// Runs each of these functions as five tests, one for each layer and user.
macro_rules! in_every_setup {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            use crate::setup::{Setup, User};

            #[test]
            fn under_the_strongest_layer() {
                super::$test(&Setup::new("auto", User::Current));
            }

            #[test]
            fn under_landlock() {
                super::$test(&Setup::new("landlock", User::Current));
            }

            #[test]
            #[ignore = "needs root, to become another user, and user namespaces"]
            fn under_namespaces_as_an_ordinary_user() {
                super::$test(&Setup::new("namespaces", User::Ordinary));
            }

            #[test]
            #[ignore = "needs root, to become another user"]
            fn under_user() {
                super::$test(&Setup::new("user", User::Current));
            }

            #[test]
            #[ignore = "needs root, to become another user"]
            fn under_landlock_as_an_ordinary_user() {
                super::$test(&Setup::new("landlock", User::Ordinary));
            }
        }
    )+};
}

mod allow;
mod builds;
mod differential;
mod faults_of_programs;
mod faults_of_the_host;
mod hosts;
mod interruption;
mod runs;
mod user_layer;
