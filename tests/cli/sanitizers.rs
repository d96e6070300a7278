//! `stress --sanitize`

use serde_json::Value;

use crate::scratch::{Scratch, assert_mentions, has, needs};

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
        let line = "UBSAN_OPTIONS=halt_on_error=0 CXXFLAGS=-fsanitize=address,undefined stress";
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

/// It links only with the optimizer. The sanitizers make it slow, or its stack overflow, and would
/// give it the memory that the plain build is refused.
const C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
inline int twice(int x) { return 2 * x; }
int dive(int depth) { volatile char frame[999] = {0}; return depth ? dive(depth - 1) + frame[1] : 0; }
void *volatile kept;
int main(void) {
    int kind = getchar();
#ifdef __SANITIZE_ADDRESS__
    if (kind == 't') sleep(60);
    if (kind == 's') dive(1 << 30);
#endif
    if (kind == 'm') kept = memset(malloc(99 << 20), twice(kind), 99 << 20);
    puts("0");
}"#;

#[test]
fn the_plain_build_decides_all_but_what_a_sanitizer_finds() {
    needs!("gcc");
    let line = "CC=gcc stress --sanitize --memory-limit 32M";
    assert_mentions(&run("sol.c", C, "s", line, 0)["warnings"], "stack-overflow");
    assert_eq!(run("sol.c", C, "m", line, 1)["verdict"], "memory_limit_exceeded");
    let hurried = format!("{line} --time-limit 100ms");
    assert_mentions(&run("sol.c", C, "t", &hurried, 0)["warnings"], "passed its time limit");
}
