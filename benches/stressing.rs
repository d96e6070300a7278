//! `crosscheck stress` beside a shell loop, on the same generator and the same programs.
//! It needs g++ and Python. `PYTHON` picks the interpreter.

mod support;

use std::fs;
use std::process::Command;
use std::time::Instant;

use support::{CROSSCHECK, command, in_turns, median, seconds};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

/// `three_files/gen.py` in C++.
const GENERATOR: &str = r#"#include <cstdio>
#include <cstdlib>
#include <random>
std::mt19937 engine;
int pick(int low, int high) { return std::uniform_int_distribution<>(low, high)(engine); }
int main(int, char **words) {
    engine.seed(atoi(words[1]));
    int n = pick(1, 30), q = pick(1, 5);
    printf("%d %d\n", n, q);
    for (int i = 1; i <= n; i++) printf("%d%c", pick(-1000, 1000), i < n ? ' ' : '\n');
    for (int left; q--; printf("%d %d\n", left, pick(left, n))) left = pick(1, n);
}"#;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    for name in ["three_files/gen.py", "three_files/brute.py", "three_files/sol.cpp"] {
        fs::copy(format!("{EXAMPLES}/{name}"), name.rsplit('/').next().unwrap()).unwrap();
    }
    let fixed = fs::read_to_string("sol.cpp")
        .unwrap()
        .replace("right.total + left.prefix", "right.total + left.suffix");
    fs::write("fixed.cpp", fixed).unwrap();
    seconds(&mut command("g++", "-O2 -static fixed.cpp -o a"));
    fs::copy("a", "b").unwrap();
    // Importing `os` makes it a script that could leak state, and so gets a fork for each case.
    fs::write("forked.py", fs::read_to_string("gen.py").unwrap() + "import os\n").unwrap();

    fs::write("gen.cpp", GENERATOR).unwrap();

    cases_a_second();
    println!("\n| Found and shrunk | Median of 11 seeds | Slowest |\n| --- | --: | --: |");
    for (name, problem) in [
        ("chess_blocker.cpp", "chess"),
        ("cannon_visited.rs", "cannon"),
        ("chess_pawns.py", "chess"),
    ] {
        fs::copy(format!("{EXAMPLES}/wrong/{name}"), name).unwrap();
        time_to_report(&format!("{name} --problem {problem}"));
    }
    time_to_report("sol.cpp --reference brute.py --gen gen.py");
}

fn cases_a_second() {
    // Past any shim, which would slow the others down unfairly.
    let python = std::env::var("PYTHON").unwrap_or("python3".to_owned());
    let found =
        Command::new(python).args(["-c", "import sys; print(sys.executable, end='')"]).output();
    let python = String::from_utf8(found.unwrap().stdout).unwrap();

    let ours = |solution: &str, generator: &str, jobs: &str| {
        let arguments = format!(
            "stress {solution} --reference b --gen {generator} --cases 3000 --seed 1 {jobs}"
        );
        3000.0 / seconds(&mut command(CROSSCHECK, &arguments))
    };
    let shell_loop = |solution: &str| {
        let script = format!(
            "for i in $(seq 60); do \"$0\" gen.py $i > in; {solution} < in > x; ./b < in > y; \
             cmp x y || exit; done"
        );
        60.0 / seconds(Command::new("sh").args(["-c", &script, &python]))
    };
    // The first run compiles the generator.
    seconds(&mut command(CROSSCHECK, "stress a --reference b --gen gen.cpp --cases 1"));
    let names = [
        "The shell loop",
        "`stress`",
        "`stress --jobs 1`",
        "`stress`, with a script that needs a fork for each case",
        "`stress`, with the generator in C++",
        "The shell loop, with the solution in Python",
        "`stress`, with the solution in Python",
    ];
    let rates = in_turns(
        3,
        [
            &mut || shell_loop("./a"),
            &mut || ours("a", "gen.py", ""),
            &mut || ours("a", "gen.py", "--jobs 1"),
            &mut || ours("a", "forked.py", ""),
            &mut || ours("a", "gen.cpp", ""),
            &mut || shell_loop("\"$0\" brute.py"),
            &mut || ours("brute.py", "gen.py", ""),
        ],
    );
    println!("| Tester | Cases a second | Times the loop |\n| --- | --: | --: |");
    for (name, rate) in names.into_iter().zip(rates) {
        let loop_rate = rates[if name.ends_with("in Python") { 5 } else { 0 }];
        println!("| {name} | {rate:.0} | {:.1} |", rate / loop_rate);
    }
}

/// The first run compiles the program, and is not counted.
fn time_to_report(arguments: &str) {
    let run = |seed: u32| {
        let saved = tempfile::tempdir().unwrap();
        let mut stress = command(CROSSCHECK, &format!("stress {arguments} --seed {seed} --save"));
        let started = Instant::now();
        assert_eq!(stress.arg(saved.path()).status().unwrap().code(), Some(1));
        started.elapsed().as_secs_f64()
    };
    let times: Vec<f64> = (0..=11).map(run).collect::<Vec<_>>().split_off(1);
    let slowest = times.iter().copied().fold(0.0, f64::max);
    println!("| `{arguments}` | {:.2} s | {slowest:.2} s |", median(times));
}
