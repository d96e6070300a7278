//! `stress --sanitize`

use serde_json::Value;

use crate::scratch::{Scratch, assert_mentions, has};

/// Goes wrong as its input says, and prints 0 all the same.
const CPP: &str = r#"#include <cstdio>
#include <vector>
int main() {
    int kind = std::getchar(), *block = new int[2]();
    std::vector<int> spare(1);
    spare.reserve(9);
    volatile int sink = 2147483647;
    if (kind == 'o') sink = sink + 1;
    if (kind == 'h') sink = block[2];
    if (kind == 'v') sink = spare[1];
    block = nullptr;
    std::puts("0");
}"#;

#[track_caller]
fn run(file: &str, source: &str, input: &str, line: &str, status: i32) -> Value {
    let scratch = Scratch::new().with(file, source).with("t/1.in", input).with("t/1.ans", "0");
    let line = line.replace("stress", &format!("crosscheck stress {file} --tests t --json"));
    scratch.finish(&mut scratch.shell(&line)).json(status)
}

#[track_caller]
fn assert_stopped(report: &Value, error: &str, place: &str) {
    assert_eq!(report["verdict"], "run_time_error");
    assert_mentions(&report["detail"], error);
    assert_mentions(&report["detail"], place);
}

#[test]
fn cpp_errors_come_with_their_lines_and_a_leak_is_none() {
    for compiler in ["g++", "clang++"].into_iter().filter(|it| has(it)) {
        let line = format!("CXX={compiler} stress --sanitize");
        let run = |input, status| run("sol.cpp", CPP, input, &line, status);
        assert_stopped(&run("o", 1), "signed integer overflow", "sol.cpp:8");
        assert_stopped(&run("h", 1), "heap-buffer-overflow", "sol.cpp:9");
        assert_stopped(&run("v", 1), "Assertion", "sol.cpp:10");
        run("leak", 0);
    }
}

#[test]
fn sanitizers_in_the_flags_behave_the_same() {
    if has("g++") {
        let line = "CXXFLAGS=-fsanitize=address,undefined stress";
        let report = run("sol.cpp", CPP, "o", line, 1);
        assert_stopped(&report, "signed integer overflow", "sol.cpp:8");
        assert_mentions(&report["reproduce"], "CXXFLAGS=");
        run("sol.cpp", CPP, "leak", line, 0);
    }
}

#[test]
fn rust_gets_overflow_checks() {
    let source = "fn main() {\n    println!(\"{}\", 255 + std::env::args().len() as u8);\n}";
    run("sol.rs", source, "", "stress", 0);
    assert_stopped(&run("sol.rs", source, "", "stress --sanitize", 1), "overflow", "sol.rs:2");
}
