//! `crosscheck stress` beside a shell loop and online-judge-tools, on the same generator and the
//! same compiled programs. It needs g++ and Python. `PYTHON` picks the interpreter.

mod support;

use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use support::{CROSSCHECK, command, in_turns, median, seconds};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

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

    let ours = |generator: &str, jobs: &str| {
        let arguments =
            format!("stress a --reference b --gen {generator} --cases 5000 --seed 1 {jobs}");
        5000.0 / seconds(&mut command(CROSSCHECK, &arguments))
    };
    let mut shell_loop = || {
        let script = "for i in $(seq 100); do \"$0\" gen.py $i > in; ./a < in > x; ./b < in > y; cmp x y || exit; done";
        100.0 / seconds(Command::new("sh").args(["-c", script, &python]))
    };
    let mut oj = || {
        let mut oj = command("oj", "generate-input --hack-actual ./a --hack-expected ./b");
        // It passes no seed and stops only at a difference, so the generator counts its calls.
        let generator = format!("sh -c 'echo >> count; exec {python} gen.py $$'");
        fs::write("count", "").unwrap();
        let Ok(mut child) = oj.arg(generator).stderr(Stdio::null()).spawn() else {
            return f64::NAN;
        };
        std::thread::sleep(std::time::Duration::from_secs(2));
        let count = || fs::read("count").unwrap().len() as f64;
        let (before, started) = (count(), Instant::now());
        std::thread::sleep(std::time::Duration::from_secs(4));
        let rate = (count() - before) / started.elapsed().as_secs_f64();
        child.kill().and_then(|()| child.wait()).unwrap();
        rate
    };
    let names = [
        "The shell loop",
        "`oj generate-input --hack`",
        "`stress`",
        "`stress --jobs 1`",
        "`stress`, forking for each case",
    ];
    let rates = in_turns(
        3,
        [
            &mut shell_loop,
            &mut oj,
            &mut || ours("gen.py", ""),
            &mut || ours("gen.py", "--jobs 1"),
            &mut || ours("forked.py", ""),
        ],
    );
    println!("| Tester | Cases a second | Times the loop |\n| --- | --: | --: |");
    for (name, rate) in names.into_iter().zip(rates).filter(|(_, rate)| !rate.is_nan()) {
        println!("| {name} | {rate:.0} | {:.1} |", rate / rates[0]);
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
