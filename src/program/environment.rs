//! The environment variables that a program gets: the user's, but for those that would make it
//! behave as it does not on a judge.

use std::env;
use std::ffi::OsString;
use std::process::Command;
use std::sync::LazyLock;

/// The starts of the names that change buffering, hashing, assertions, stacks, heaps, colours or
/// the locale.
const WITHHELD: [&str; 23] = [
    "PYTHON",
    "PYPY",
    "NODE_",
    "JAVA_TOOL_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "_JAVA_OPTIONS",
    "GODEBUG",
    "GOGC",
    "GOMAXPROCS",
    "GOMEMLIMIT",
    "GOTRACEBACK",
    "RUST_BACKTRACE",
    "RUST_MIN_STACK",
    "RUBYOPT",
    "PERL5OPT",
    "PERL_HASH_SEED",
    "MALLOC_",
    "GLIBC_TUNABLES",
    "_STDBUF_",
    "FORCE_COLOR",
    "CLICOLOR_FORCE",
    "LC_",
    "LANGUAGE",
];
/// Among those, the ones that only say where things are.
const KEPT: [&str; 8] = [
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONHOME",
    "PYTHONNOUSERSITE",
    "PYTHONPATH",
    "PYTHONPLATLIBDIR",
    "PYTHONPYCACHEPREFIX",
    "PYTHONUSERBASE",
    "NODE_PATH",
];
/// The first error ends the run, with an exit status that neither testlib nor Kattis uses for a
/// verdict, and a leak is no error. These follow the user's own options, and so win.
const SANITIZERS: [(&str, &str); 3] = [
    (
        "ASAN_OPTIONS",
        ":exitcode=86:halt_on_error=1:log_path=stderr:detect_leaks=0:handle_abort=1:print_legend=0",
    ),
    ("LSAN_OPTIONS", ":detect_leaks=0"),
    ("UBSAN_OPTIONS", ":exitcode=86:halt_on_error=1:log_path=stderr:print_stacktrace=1"),
];

pub(super) fn as_on_a_judge(command: &mut Command) -> &mut Command {
    static INHERITED: LazyLock<Vec<OsString>> = LazyLock::new(|| {
        let is_withheld = |name: &str| {
            WITHHELD.iter().any(|start| name.starts_with(start)) && !KEPT.contains(&name)
        };
        let names = env::vars_os().map(|(name, _)| name);
        names.filter(|name| name.to_str().is_some_and(is_withheld)).collect()
    });
    for name in &*INHERITED {
        command.env_remove(name);
    }
    for (name, ours) in SANITIZERS {
        command
            .env(name, OsString::from_iter([env::var_os(name).unwrap_or_default(), ours.into()]));
    }
    command.env("LC_ALL", "C.UTF-8")
}
