//! `stress --tests`

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::any_problem::stress;
use crate::scratch::{Scratch, assert_mentions};
use crate::support::snapshot;

/// The second has a number over 900.
fn samples() -> Scratch {
    Scratch::new()
        .with("t/sample-1.in", "1\n2\n3 4\n")
        .with("t/sample-1.out", "10 yes\n")
        .with("t/secret/2.in", "1\n3\n5 950 6\n")
        .with("t/secret/2.ans", "965 yes\n")
        .with("t/secret/10.in", "1\n1\n1\n")
        .with("t/secret/10.ans", "3 yes\n")
}

fn column(report: &Value, field: &str) -> Value {
    report["tests"].as_array().unwrap().iter().map(|test| test[field].clone()).collect()
}

#[test]
fn every_test_gets_a_verdict_and_the_first_failure_is_shown() {
    let report = stress(&samples(), "./wrong-from=900 --tests t", 1);
    assert_eq!(
        column(&report, "name"),
        json!(["t/sample-1.in", "t/secret/2.in", "t/secret/10.in"])
    );
    assert_eq!(column(&report, "verdict"), json!(["agreed", "wrong_answer", "agreed"]));
    assert_eq!((&report["cases"], &report["input"]), (&3.into(), &"1\n3\n5 950 6\n".into()));

    let agreed = stress(&samples(), "./sum --tests t", 0);
    assert!(agreed["most_memory"].as_u64() > Some(0) && agreed["most_seconds"].is_f64());
}

#[test]
fn tests_are_read_however_they_were_saved() {
    let utf16 = "\u{feff}1 2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let scratch = Scratch::new()
        .with("t/1.IN", "\u{feff}1 2\r\n")
        .with("t/1.OUT", "\u{feff}4\r\n")
        .with("t/2.in.txt", utf16)
        .with("t/2.ans.txt", "4")
        .with("t/03", "1\u{a0}2\n")
        .with("t/03.a", "\u{200b}4\u{a0}\n")
        .with("t/in/4.txt", "1 2\n")
        .with("t/out/4.txt", "4\n")
        .with("t/._1.in", "not a test")
        .with("t/invalid_input/1.in", "nor this");
    let report = scratch.with_script("bytes", "cat | wc -c").json("stress bytes --tests t", 0);
    assert_eq!((&report["cases"], &report["warnings"]), (&4.into(), &json!([])));
}

#[test]
fn a_file_runs_once_however_many_links_lead_to_it() {
    let scratch = samples();
    symlink("secret", scratch.path("t/again")).unwrap();
    symlink("sample-1.in", scratch.path("t/first.in")).unwrap();
    assert_eq!(stress(&scratch, "./sum --tests t --tests t/secret", 0)["cases"], 3);
}

#[test]
fn a_kattis_test_brings_its_files() {
    let scratch = Scratch::new()
        .with("t/1.in", "1\n")
        .with("t/1.ans", "1 table\n")
        .with("t/1.files/deep/table.in", "table\n")
        .with("t/2.in", "1\n")
        .with("t/2.ans", "1\n")
        .with_script("sol", "cat - deep/table.in; true");
    assert_eq!(scratch.json("stress sol --tests t", 0)["cases"], 2);
    let scratch = scratch.with("t/2.yaml", "args: [--fast]\n");
    assert_mentions(&scratch.json("stress sol --tests t", 2)["error"], "t/2.yaml");
}

#[test]
fn a_built_in_problem_answers_vets_and_shrinks_tests() {
    let boards = format!("151\n{}CEKBB\n", "CKBBB\n".repeat(150));
    let scratch = crate::stress::contestant().with("t/1.in", boards);
    assert_eq!(crate::stress::stress(&scratch, "status", "--tests t", 1)["input"], "1\nCEKBB\n");
    let scratch = scratch.with("t/1.ans", "7\n");
    let report = crate::stress::stress(&scratch, "", "--tests t", 2);
    assert_mentions(&report["error"], "not that of the built-in solver");
}

#[test]
fn a_test_without_an_answer_is_no_agreement() {
    let scratch = Scratch::new().with("t/1.in", "1\n").with("empty/notes.txt", "");
    assert_mentions(&stress(&scratch, "./sum --tests t", 2)["error"], "no test has an answer");
    stress(&scratch, "./sum=1 --tests t --reference ./sum", 1);
    assert_mentions(&stress(&scratch, "./sum --tests empty", 2)["error"], "no .in files");
}

#[test]
fn a_failing_test_shrinks_with_a_reference_and_a_validator() {
    let line = "./wrong-from=900 --tests t --reference ./sum --validator ./validator";
    assert_eq!(stress(&samples(), line, 1)["input"], "1\n1\n900\n");
}

#[test]
fn the_search_follows_the_tests_once_the_reference_has_passed_them() {
    let line = "./sum --tests t --gen ./generator --cases 5 --reference";
    assert_eq!(stress(&samples(), &format!("{line} ./sum"), 0)["cases"], 3 + 5);
    let report = stress(&samples(), &format!("{line} ./wrong-from=900"), 2);
    assert_mentions(&report["error"], "2.in, the reference ./wrong-from=900 is wrong");
}

#[test]
fn reports() {
    let scratch = samples();
    let report = |(line, status)| {
        stress(&scratch, line, status);
        let line = format!("stress {line} --seed 1");
        scratch.run(&line).transcript(&line)
    };
    let lines = [("./sum --tests t", 0), ("./wrong-from=900 --tests t", 1)];
    snapshot("tests", &lines.map(report).concat());
}
