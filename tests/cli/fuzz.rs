//! `crosscheck fuzz` on the workspace in tests/fuzzed.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::manual::{blocks, read};
use crate::scratch::{ROOT, Scratch};

fn app() -> PathBuf {
    Path::new(ROOT).join("tests/fuzzed/app")
}

fn in_workspace(program: &str, line: &str) -> Command {
    let mut command = Command::new(program);
    command.args(line.split(' ')).current_dir(app().parent().unwrap());
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzzed"));
    command.env("CROSSCHECK_CASE_TIME", "2").env("RUSTFLAGS", "--cfg flagged");
    command
}

fn fuzz(line: &str) -> Command {
    in_workspace(env!("CARGO_BIN_EXE_crosscheck"), &format!("fuzz {line}"))
}

#[track_caller]
fn finish(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{printed}");
    printed
}

#[track_caller]
fn lines(line: &str, status: i32) -> Vec<Value> {
    let printed = finish(&mut fuzz(&format!("{line} --json")), status);
    printed.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[track_caller]
fn assert_mentions(printed: &str, phrases: &[&str]) {
    assert!(
        phrases.iter().all(|it| printed.contains(it)),
        "not all of {phrases:?} are in\n{printed}"
    );
}

fn forget(test: &str) {
    for folder in ["counterexamples", "crosscheck-corpus"] {
        let entries = fs::read_dir(app().join(folder)).into_iter().flatten().flatten();
        let own = entries.filter(|it| {
            test.split(' ').any(|name| it.file_name().to_string_lossy().contains(name))
        });
        own.for_each(|entry| fs::remove_dir_all(entry.path()).unwrap());
    }
}

#[test]
#[ignore = "builds a workspace twice; .ci/run runs it"]
fn each_kind_of_failure_is_shrunk_and_saved_for_cargo_test() {
    forget("fails_ depth");
    let reports = lines("fails_ --time 8s", 1);
    let rare =
        (b"rare".iter()).fold(7_u64, |hash, &byte| hash.wrapping_mul(1_000_003) ^ u64::from(byte));
    let found = reports.iter().filter(|it| it["test"].is_string());
    let found = Vec::from_iter(found.map(|it| json!([it["test"], it["verdict"], it["input"]])));
    let near = format!("key = {rare}\nlist = [0, 0, 0]");
    let (crash, rare) = ("run_time_error", format!("[]\n{rare}"));
    let expected = json!([
        ["tests::fails_by_abort", crash, rare],
        ["tests::fails_by_hang", "time_limit_exceeded", rare],
        ["tests::fails_by_overflow", crash, "true"],
        ["tests::fails_by_panic", crash, rare],
        ["tests::fails_in_a_dependency", "agreed", null],
        ["tests::fails_in_a_dependency", crash, "\"password password\""],
        ["tests::fails_near_an_example", crash, near],
    ]);
    assert_eq!(json!(found), expected);
    for report in reports.iter().filter(|it| it["saved"].is_string()) {
        let printed = finish(&mut in_workspace("env", report["reproduce"].as_str().unwrap()), 101);
        assert_mentions(&printed, &["It came from replaying"]);
    }
    assert_mentions(
        &finish(&mut fuzz("fails_by_abort --time 60s"), 1),
        &["It came from replaying"],
    );
}

#[test]
#[ignore = "builds a workspace twice; .ci/run runs it"]
fn a_pass_says_what_it_did_not_reach_and_its_best_score() {
    let [report, unreached] = &lines("passes_on_grades --time 1s", 0)[..] else { panic!() };
    assert!(report["notes"].to_string().contains("the highest score was 100, on 100"), "{report}");
    let grade = json!({"file": "app/src/lib.rs", "function": "grade", "line": 4, "lines": [6, 7], "parts": 0});
    assert_eq!(unreached["unreached"], json!([grade]));

    let printed = finish(&mut fuzz("grades --time 1s"), 0);
    assert_mentions(&printed, &["lib.rs:4 grade: lines 6-7\n"]);
    let page = read("docs/fuzzing-your-tests.md");
    let [shown] = blocks(&page, "text")[..] else { panic!("only one report is compared") };
    let wording = |text: &str| text.replace(|it: char| it.is_ascii_digit() || it == ',', "");
    assert!(wording(&printed).contains(&wording(shown)), "{shown}\nis not like\n{printed}");
}

#[test]
#[ignore = "builds a workspace twice; .ci/run runs it"]
fn the_corpus_outlasts_a_kill_and_guards_under_cargo_test() {
    let test = || in_workspace("cargo", "test --lib passes_until_armed");
    forget("passes_until_armed");
    finish(test().env("ARMED", "1"), 0);

    let corpus = app().join("crosscheck-corpus/app.tests.passes_until_armed");
    let mut running = fuzz("passes_until_armed --time 1h").stderr(Stdio::null()).spawn().unwrap();
    while !corpus.exists() && running.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(50));
    }
    std::thread::sleep(Duration::from_secs(2));
    running.kill().and_then(|()| running.wait()).unwrap();

    fs::write(corpus.join("stale"), b"\xccck1\xff\xff").unwrap();
    assert_mentions(&finish(test().env("ARMED", "1"), 101), &["crosscheck-corpus"]);
    assert!(lines("passes_until_armed --time 1ms", 0)[0]["corpus_inputs"].as_u64() < Some(40));
    assert!(corpus.join("stale").exists());
}

#[test]
#[ignore = "builds a workspace twice; .ci/run runs it"]
fn cases_that_the_reference_declines_end_no_search_and_fail_no_test() {
    let scratch = Scratch::new();
    let mut command = fuzz("outlasts --time 1s --jobs 2");
    let printed = finish(command.env("STALL", scratch.path("stalled")), 0);
    assert_mentions(&printed, &["agreed", "passed when it was run alone"]);

    let corpus = "crosscheck-corpus/tests.outlasts_what_the_reference_declines-declines";
    for number in 0..100 {
        fs::write(app().join(format!("{corpus}/declined-{number}")), b"\xccck1\x3c").unwrap();
    }
    finish(in_workspace("cargo", "test --lib outlasts").env("CROSSCHECK_CASES", "50"), 0);
}

#[test]
#[ignore = "builds a workspace twice; .ci/run runs it"]
fn a_hang_is_not_lost_while_a_slow_case_is_looked_into() {
    forget("hangs_while");
    let (scratch, mut command) = (Scratch::new(), fuzz("hangs_while --time 1s --jobs 2"));
    let printed = finish(command.env("TURNS", scratch.path("")), 1);
    assert_mentions(&printed, &["time limit exceeded"]);
}

#[test]
#[ignore = "builds a workspace twice; .ci/run runs it"]
fn the_users_flags_and_wrapper_apply_and_a_mistake_is_named() {
    let scratch = Scratch::new().with_script("wrapper", r#"echo "$@" >>"$0.log"; exec "$@""#);
    let broken = finish(fuzz("--features broken").env("RUSTC_WRAPPER", scratch.path("wrapper")), 2);
    assert_mentions(&broken, &["mismatched types", "the tests do not compile"]);
    assert_mentions(&scratch.read("wrapper.log"), &["sancov-module"]);

    assert_eq!(lines("flags_apply", 1)[0]["input"], "false");
    let reports = lines("counts_on --time 1s", 2);
    let verdicts = reports[..3].iter().map(|report| report["verdict"].as_str().unwrap());
    assert_eq!(Vec::from_iter(verdicts), ["agreed", "agreed", "could_not_check"], "{reports:?}");
    assert_mentions(&finish(&mut fuzz("elsewhere"), 2), &["not on its test's own thread"]);
    assert_mentions(
        &finish(&mut fuzz("without_a_check"), 2),
        &["no test whose name has `without_a_check`"],
    );
    assert_mentions(&finish(&mut fuzz("-p codec"), 2), &["depends on crosscheck"]);
    assert_mentions(&finish(&mut fuzz("-p other"), 2), &["no package `other`"]);
}

#[test]
fn another_revision_of_the_library_is_refused() {
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '{}'\n", env!("CARGO_PKG_VERSION"));
    let manifest = package("mine") + "[dev-dependencies]\ncrosscheck.path = 'old'\n[workspace]";
    let scratch = Scratch::new().with("Cargo.toml", manifest).with("src/lib.rs", "");
    let scratch = scratch.with("old/Cargo.toml", package("crosscheck")).with("old/src/lib.rs", "");
    let mut command = fuzz("--time 1s");
    assert_mentions(
        &finish(command.current_dir(scratch.path("")), 2),
        &["another revision", "cargo install"],
    );

    symlink(Path::new(ROOT).join("src/library"), scratch.path("old/src/library")).unwrap();
    scratch
        .write("old/Cargo.toml", package("crosscheck").replace(env!("CARGO_PKG_VERSION"), "9.0.0"));
    assert_mentions(&finish(&mut command, 2), &["(9.0.0)"]);
    assert_mentions(&finish(command.current_dir(std::env::temp_dir()), 2), &["in a Cargo package"]);
}
