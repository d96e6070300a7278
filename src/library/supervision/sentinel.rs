//! Says how to get the input if the process ends in the middle of a check.
//!
//! After an abort or a stack overflow no code of ours can run. So a shell waits on a pipe, and when
//! that closes it prints the last line that it was sent.

use std::io::Write;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use super::locked;
use crate::harness::Settings;
use crate::library::libtest::current_test;
use crate::text::printable;

const SCRIPT: &str = r#"while read -r line; do last=$line; done; printf %b "$last" >&2"#;

/// The advice for each check that is running.
static ADVICE: Mutex<Vec<String>> = Mutex::new(Vec::new());
/// `None` where there is no shell.
static PIPE: LazyLock<Option<ChildStdin>> = LazyLock::new(|| {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().ok()?.stdin
});

/// Stands guard over one check of a test, until it is dropped.
pub(super) struct Sentinel(String);

impl Sentinel {
    pub fn post(name: &str, settings: &Settings) -> Option<Self> {
        current_test()?;
        let step = match &settings.reproduce {
            _ if settings.is_isolated => "look in its generator, which ran here.".to_owned(),
            Some(command) => format!("run\n    CROSSCHECK_ISOLATED=1 {command}"),
            None => "add `.isolated()`, which is what CROSSCHECK_ISOLATED=1 does for `test()`."
                .to_owned(),
        };
        let advice = format!("The process ended while checking {name}. To get the input, {step}\n");
        let advice = printable(&advice).replace('\\', r"\\").replace('\n', r"\n");
        update(|all| all.push(advice.clone()));
        Some(Self(advice))
    }

    /// For a process that is about to end on purpose.
    pub fn dismiss() {
        if !locked(&ADVICE).is_empty() {
            update(Vec::clear);
        }
    }
}

impl Drop for Sentinel {
    fn drop(&mut self) {
        update(|all| _ = all.iter().position(|it| *it == self.0).map(|own| all.remove(own)));
    }
}

fn update(change: impl FnOnce(&mut Vec<String>)) {
    let mut all = locked(&ADVICE);
    change(&mut all);
    let _ = PIPE.as_ref().map(|mut pipe| pipe.write_all((all.concat() + "\n").as_bytes()));
}
