//! Building and running source files.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::scratch::{Scratch, assert_mentions, has};

/// Each program prints 0 where 1 is right. Some first recurse deeper than a usual stack allows.
#[track_caller]
fn runs(tool: &str, extension: &str, source: &str) {
    if !has(tool) {
        return;
    }
    let name = format!("-мой $(sol); 'x'.{extension}");
    let scratch = Scratch::new().with(&name, source).with("start.in", "1\nCEKBB\n");
    let line = "stress --problem cannon --from start.in --json --shrink-time 1ms --";
    let report = scratch.finish(scratch.command(line).arg(&name)).json(1);
    assert_eq!(
        (&report["verdict"], &report["actual"]),
        (&"wrong_answer".into(), &"0\n".into()),
        "{report}"
    );

    scratch.write(&name, format!("{source}\n}} not ( a program"));
    let broken = scratch.finish(scratch.command(line).arg(&name));
    assert_mentions(&broken.json(2)["error"], "does not compile");
    assert!(broken.stderr.lines().count() > 3, "{}", broken.stderr);
}

#[test]
fn c() {
    let source = "#include <stdio.h>\n#include <math.h>\n\
        int f(volatile int n) { return n ? f(n - 1) * n : 0; }\n\
        int main(int count, char **words) { printf(\"%d\\n\", f(100000) + (int) log(count)); }";
    runs("gcc", "c", source);
}

#[test]
fn cpp() {
    let source = "#include <cstdio>\nint main() { std::puts([](auto it) { return it; }(\"0\")); }";
    runs("g++", "cpp", source);
}

#[test]
fn rust() {
    runs("rustc", "rs", "fn main() { println!(\"{}\", u8::try_from(0_i32).unwrap()); }");
}

#[test]
fn python() {
    runs("python3", "py", "print(0)");
}

#[test]
fn java() {
    let source = "package contest;\nclass Helper { static int f(int n) { return n == 0 ? 0 : f(n - 1); } }\n\
        public class Anything { public static void main(String[] a) { System.out.println(Helper.f(100000)); } }";
    runs("javac", "java", source);
}

#[test]
fn go() {
    runs("go", "go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(0) }");
}

#[test]
fn javascript() {
    runs("node", "js", "const f = n => n ? f(n - 1) * n : 0;\nconsole.log(f(100000));");
}

fn script(scratch: &Scratch, name: &str, body: &str) {
    scratch.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn an_executable_runs_as_it_is_and_anything_else_is_refused() {
    let scratch = Scratch::new().with("notes.txt", "");
    script(&scratch, "a.out", "echo 0");
    assert_eq!(scratch.json("stress a.out --problem cannon --cases 1", 0)["verdict"], "agreed");
    assert_mentions(
        &scratch.json("stress notes.txt --problem cannon", 2)["error"],
        "not an executable",
    );
    assert_mentions(
        &scratch.json("stress absent.c --problem cannon", 2)["error"],
        "absent.c: No such file",
    );
}

#[test]
fn a_missing_toolchain_is_named() {
    let scratch = Scratch::new().with("sol.cpp", "");
    let mut command = scratch.command("stress sol.cpp --problem chess --json");
    let report = scratch.finish(command.env("CXX", "no-such-compiler -O1")).json(2);
    assert_mentions(&report["error"], "`no-such-compiler`, which was not found");
}

#[test]
fn builds_are_cached_by_content_headers_and_flags() {
    if !has("gcc") {
        return;
    }
    let source =
        "#include <stdio.h>\n#include \"answer.h\"\nint main() { printf(\"%d\", BASE + EXTRA); }";
    let scratch = Scratch::new().with("sol.c", source).with("answer.h", "#define BASE 10");
    script(&scratch, "counting-cc", "echo >> compiles; exec gcc \"$@\"");
    let answer_and_compiles = |flags: &str| {
        let mut command = scratch.command("stress sol.c --problem cannon --json --shrink-time 1ms");
        command
            .env("CC", "./counting-cc")
            .env("CFLAGS", flags)
            .env("XDG_CACHE_HOME", scratch.path("cache"));
        let actual = scratch.finish(&mut command).json(1)["actual"].as_str().unwrap().to_owned();
        (actual, scratch.read("compiles").lines().count())
    };
    let (answer, each) = answer_and_compiles("-DEXTRA=1");
    assert_eq!(answer, "11");
    assert_eq!(answer_and_compiles("-DEXTRA=1"), ("11".into(), each));
    assert_eq!(answer_and_compiles("-DEXTRA='1 + 1'"), ("12".into(), 2 * each));
    scratch.write("answer.h", "#define BASE 20");
    assert_eq!(answer_and_compiles("-DEXTRA=1"), ("21".into(), 3 * each));
}
