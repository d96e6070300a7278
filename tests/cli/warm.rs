//! A Python solution gets the same verdict from a warm interpreter as from a new one.

use serde_json::Value;

use crate::any_problem::stress;
use crate::scratch::{Scratch, assert_mentions, needs};

const SUM: &str = "import sys\ntotal = sum(map(int, sys.stdin.read().split()))\n";

#[track_caller]
fn run(ending: &str, status: i32) -> Value {
    let scratch = Scratch::new().with("sol.py", format!("{SUM}{ending}"));
    scratch.write("helper.py", "calls = []");
    let line = "sol.py --reference ./sum --gen ./generator --cases 8 -j 1 --shrink-time 1ms";
    stress(&scratch, line, status)
}

#[test]
fn no_state_leaks_from_case_to_case() {
    needs!("python3");
    for leak in [
        "import helper\nhelper.calls.append(1)\nruns = len(helper.calls)",
        "import math\nmath.runs = runs = getattr(math, 'runs', 0) + 1",
        "runs = 1 + ('runs' in dir())",
    ] {
        // A failure would not survive being confirmed, so this is a fault that a leak would hide.
        let ending = format!("{leak}\nprint(total + (runs == 1 and total % 5 == 0), 'yes')");
        assert!(run(&ending, 1)["cases"].as_u64() > Some(2), "{leak}");
    }
}

#[test]
fn every_way_of_printing_and_ending_works() {
    needs!("python3");
    for ending in [
        "sys.stdout.write(f'{total} yes')\nexit()",
        "out = open(1, 'w')\nprint(total, 'yes', file=out)",
        "import atexit\natexit.register(print, total, 'yes')",
        "import threading\nthreading.Thread(target=lambda: print(total, 'yes')).start()",
    ] {
        assert_eq!(run(ending, 0)["cases"], 8, "{ending}");
    }
}

#[test]
fn a_failure_that_only_a_warm_interpreter_has_is_not_reported() {
    needs!("python3");
    let report = run("print(total + ('warm_script' in sys.modules), 'yes')", 0);
    assert_mentions(&report["warnings"], "7 cases failed once");
}

#[test]
fn a_warm_reference_gives_a_flaky_solution_no_second_chance() {
    needs!("python3");
    let scratch = Scratch::new().with("ref.py", format!("{SUM}print(total)"));
    let seen = scratch.path("seen").display().to_string();
    let scratch =
        scratch.with_script("once", &format!("cat; [ -e {seen} ] || echo 0 | tee {seen}"));
    let report =
        stress(&scratch, "once --reference ref.py --gen echo --cases 3 -j 1 --shrink-time 1ms", 1);
    assert_eq!(report["deterministic"], false);
}
