//! What a compiler and a checker cannot be made to do.

use std::os::unix::fs::symlink;

use crate::setup::{PLAIN_C, Setup};
use crate::support::{CommandOutput, SUM, SUM_SPEC, program};

fn with_secret(setup: &Setup) -> String {
    setup.course.write("problems/p.toml", SUM_SPEC).write("problems/answer.rs", "SECRET-CONTENT\n");
    setup.path("problems/answer.rs")
}

fn a_build_reads_nothing_of_the_graders(setup: &Setup) {
    let secret = with_secret(setup);
    let sources = [
        ("include.rs", format!("compile_error!(include_str!({secret:?}));")),
        ("path.rs", format!("#[path = {secret:?}] mod stolen;")),
        ("variable.rs", "compile_error!(env!(\"GRADER_SECRET\"));".to_owned()),
        ("linked/main.rs", "mod stolen;".to_owned()),
    ];
    for (name, source) in &sources {
        setup.course.write(format!("submissions/p/{name}"), format!("{source}\nfn main() {{}}\n"));
    }
    symlink(&secret, setup.path("submissions/p/linked/stolen.rs")).unwrap();
    symlink(&secret, setup.path("submissions/p/link.rs")).unwrap();
    setup
        .course
        .write("submissions/p/script/Cargo.toml", "[package]\nname = \"p\"\n")
        .write("submissions/p/script/src/main.rs", SUM);
    setup.course.write(
        "submissions/p/script/build.rs",
        program(&format!("panic!(\"{{:?}}\", std::fs::read_to_string({secret:?}));")),
    );
    setup.grade(&[]).exits(1).says("5 CE, 1 refused").never_says("SECRET-");

    for name in ["include.rs", "path.rs", "variable.rs", "linked/main.rs", "link.rs"] {
        setup.build_unguarded(&format!("submissions/p/{name}")).0.says("SECRET-");
    }
    let (_, script) = setup.build_unguarded("submissions/p/script/build.rs");
    CommandOutput::from(setup.command_of(script.to_str().unwrap(), &[]).output().unwrap())
        .says("SECRET-");
}

fn a_c_build_reads_nothing_of_the_graders(setup: &Setup) {
    let secret = with_secret(setup);
    setup.course.write("gavel.toml", PLAIN_C);
    setup.course.write("submissions/p/include.c", format!("#include {secret:?}\n"));
    setup.course.write(
        "submissions/p/assembler.c",
        format!("__asm__({:?});\nint main() {{}}\n", format!(".include {secret:?}")),
    );
    setup.grade(&[]).exits(1).says("2 CE").never_says("SECRET-").never_says("secret-");
    for source in ["submissions/p/include.c", "submissions/p/assembler.c"] {
        let control =
            CommandOutput::from(setup.command_of("cc", &["-c", source]).output().unwrap());
        assert!(control.stderr.to_uppercase().contains("SECRET-"), "{control:?}");
    }
}

fn rustc_reads_the_overcommit_setting_and_no_other(setup: &Setup) {
    let setting = std::fs::read_to_string("/proc/sys/vm/overcommit_memory").unwrap();
    setup.course.write("problems/p.toml", format!("[[case]]\ninput = ''\nanswer = {setting:?}\n"));
    for name in ["overcommit_memory", "overcommit_ratio"] {
        let body = format!(
            r#"assert!(include_str!("/proc/self/status").contains("rustc"));
            print!(include_str!("/proc/sys/vm/{name}"));"#
        );
        setup.course.write(format!("submissions/p/{name}.rs"), program(&body));
    }
    let run = setup.grade(&[]);
    run.verdict("overcommit_memory.rs", "AC");
    // Under `user`, a program may read whatever any user may.
    run.verdict("overcommit_ratio.rs", if setup.layer == "user" { "WA" } else { "CE" });
    setup.course.write("gavel.toml", "[languages.rust]\nread = ['/proc/self']\n");
    setup.course.write("problems/p.toml", SUM_SPEC).write("sum.rs", SUM);
    setup.grade(&["sum.rs"]).verdict("sum.rs", "AC");
}

fn a_checker_reads_nothing_but_its_case(setup: &Setup) {
    let secret = with_secret(setup);
    let checker = program(&format!(
        r#"let feedback = std::env::args().nth(3).unwrap();
        let _ = std::os::unix::fs::symlink({secret:?}, format!("{{feedback}}teammessage.txt"));
        let _ = std::fs::write(format!("{{feedback}}judgemessage.txt"), format!("{{:?}}", std::fs::read_to_string({secret:?})));
        std::process::exit(43)"#
    ));
    setup.course.write("problems/p.toml", format!("[checker]\nprogram = \"check.rs\"\n{SUM_SPEC}"));
    setup.course.write("problems/check.rs", checker).write("submissions/p/sum.rs", SUM);
    setup.grade(&[]).exits(1).says("Err(").never_says("SECRET-");
    setup.course.grade(&["--isolation", "none"]).says("SECRET-");
}

in_every_setup!(
    a_build_reads_nothing_of_the_graders,
    a_c_build_reads_nothing_of_the_graders,
    rustc_reads_the_overcommit_setting_and_no_other,
    a_checker_reads_nothing_but_its_case
);
