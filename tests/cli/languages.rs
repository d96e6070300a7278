//! Building and running source files.

use std::fs;

use crate::any_problem::stress;
use crate::scratch::{Scratch, assert_mentions, has, needs};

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

#[test]
fn an_executable_runs_as_it_is_and_anything_else_is_refused() {
    let scratch = Scratch::new().with("notes.txt", "").with_script("a.out", "echo 0");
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
    let counting = "case \"$*\" in *' -o '*) echo >> compiles;; esac; exec gcc \"$@\"";
    let scratch = scratch.with_script("counting-cc", counting);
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

    for entry in fs::read_dir(scratch.path("cache/crosscheck")).unwrap() {
        fs::write(entry.unwrap().path().join("program"), "damaged").unwrap();
    }
    assert_eq!(answer_and_compiles("-DEXTRA=1"), ("21".into(), 4 * each));
}

#[test]
fn whatever_the_compiler_reads_leads_to_a_new_build() {
    needs!("gcc");
    let c = "#include <stdio.h>\n#include <answer.h>\nint main() { printf(\"%d\", ANSWER); }";
    let rust = "fn main() { print!(\"{}\", include_str!(\"lib/answer.txt\")); }";
    let scratch = Scratch::new().with("sol.c", c).with("sol.rs", rust);
    let scratch = scratch.with("t/1.in", "").with("t/1.ans", "1");
    for (answer, status) in [(1, 0), (2, 1)] {
        scratch.write("lib/answer.h", format!("#define ANSWER {answer}"));
        scratch.write("lib/answer.txt", answer.to_string());
        for solution in ["sol.c", "sol.rs"] {
            let mut command = scratch.command(&format!("stress {solution} --tests t --json"));
            scratch.finish(command.env("C_INCLUDE_PATH", "lib")).json(status);
        }
    }
}

#[test]
fn so_does_what_it_reads_without_saying_so() {
    needs!("gcc");
    let source = "#include \"answer.h\"\n#include <stdio.h>\n\
        int main() {\n#if __has_include(\"more.h\")\nputchar('1');\n#endif\nputs(ANSWER); }";
    let scratch = Scratch::new().with("sol.c", source).with("t/1.in", "").with("t/1.ans", "none");
    let after = |line: &str| {
        let line = format!("{line}; CC=gcc crosscheck stress sol.c --tests t --json");
        scratch.finish(&mut scratch.shell(&line)).json(1)["actual"].clone()
    };
    let define = |answer: u8| format!("echo '#define ANSWER \"{answer}\"' >answer.h");
    let precompile = "gcc -O2 -DONLINE_JUDGE answer.h";
    assert_eq!(after(&format!("{}; {precompile}; {}", define(1), define(2))), "1\n");
    assert_eq!(after("rm answer.h.gch"), "2\n");
    assert_eq!(after("touch more.h"), "12\n");
}

#[test]
fn java_is_run_as_a_judge_runs_it() {
    needs!("javac");
    let source = r#"import java.util.Scanner;
        class Launcher { /* public static void main(String[] words) */ static void main() {} }
        class Solver {
            static int dive(int depth) { return dive(depth + 1) + 1; }
            public static void main(String[] words) {
                String word = new Scanner(System.in).next();
                if (word.equals("main")) dive(0);
                if (word.equals("thread")) new Thread(null, () -> dive(0), "", 1 << 20).start();
                else System.out.printf("%s %d %.1f%n", word, word.length(), 0.5);
            }
        }"#;
    let mut scratch = Scratch::new().with("two.java", source);
    for word in ["größe", "main", "thread"] {
        scratch = scratch.with(&format!("t/{word}.in"), word);
        scratch = scratch.with(&format!("t/{word}.ans"), "größe 5 0.5");
    }
    let mut command = scratch.command("stress two.java --tests t --json --time-limit 20s");
    let report = scratch.finish(command.args(["--memory-limit", "32M"]).env("LC_ALL", "C")).json(1);
    let verdicts = [0, 1, 2].map(|test| report["tests"][test]["verdict"].clone());
    assert_eq!(verdicts, ["agreed", "run_time_error", "run_time_error"], "{report}");
    assert_mentions(&report["detail"], "StackOverflowError");
}

#[test]
fn a_command_is_split_into_words_and_never_given_to_a_shell() {
    let scratch = Scratch::new().with("gen.sh", "echo \"$# $1 $2 $3\"");
    let line = "cat --reference ./sum --gen sh~gen.sh~'$(touch~x);' --gen-arg n={seed} --cases 1";
    let report = stress(&scratch, &format!("{line} --gen-arg last --shrink-time 1ms"), 1);
    let input = report["input"].as_str().unwrap();
    let seed = input.strip_prefix("3 $(touch x); n=").and_then(|it| it.strip_suffix(" last\n"));
    assert!(seed.is_some_and(|seed| seed.parse::<u32>().is_ok()), "{input}");
    assert!(!scratch.path("x").exists());
}
