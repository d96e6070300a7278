//! "Smallest", "exhaustive" and "agreed", where each of them could be false.

use crate::any_problem::stress;
use crate::generators::{run, shrinks_to};
use crate::scratch::{Scratch, assert_mentions, needs};
use crate::stress::contestant;

#[test]
fn the_smallest_is_the_shortest_text() {
    needs!("python3");
    let report = run("import random\nprint(*[99] * random.choice([1000, 10, 2]))", 90, "", 1);
    assert_eq!((&report["input"], &report["minimality"]), (&"99 99\n".into(), &"smallest".into()));

    let branch = "from random import *\n\
        print(*([randint(1, 99)] * 50 if choice([1, 0]) else choices(range(99), k=randint(1, 50))))";
    shrinks_to(branch, 90, "90\n");
    shrinks_to("import random\nprint(*[99] * (1001 - random.randint(1, 1000)))", 90, "99\n");
}

#[test]
fn a_validator_has_its_turn_after_the_generators_minimum() {
    needs!("python3");
    let script = "import random\nprint(1)\nprint(5)\nprint(1, 1, 1, 1, random.randint(90, 99))";
    let report = run(script, 95, "--validator ./validator", 1);
    assert_eq!(
        (&report["input"], &report["minimality"]),
        (&"1\n1\n95\n".into(), &"unproved".into())
    );
}

#[test]
fn no_case_hides_behind_another_in_its_file() {
    for flaw in ["hidden", "first"] {
        let scratch = contestant().with("given.in", "1\nBFEKC\n");
        let report = crate::stress::stress(&scratch, flaw, "--from given.in --shrink-time 5min", 1);
        assert_eq!(
            (&report["input"], &report["minimality"]),
            (&"1\nCKBEF\n".into(), &"smallest".into())
        );
    }
}

#[test]
fn nothing_is_claimed_if_anything_but_the_draws_may_vary() {
    needs!("python3");
    let claims = |setup: &str| {
        let script =
            format!("import random, sys\nextra = 0\n{setup}\nprint(random.randint(1, 3), extra)");
        let (agreed, failed) = (run(&script, 90, "--cases 12", 0), run(&script, 3, "", 1));
        assert_eq!(agreed["exhaustive"] == true, failed["minimality"] == "smallest", "{setup}");
        assert!(agreed["exhaustive"] == true || agreed["cases"] == 12, "{setup}");
        agreed["exhaustive"] == true
    };
    for setup in [
        "random.seed(int(sys.argv[1]))",
        "seed = int(sys.argv[1]) if len(sys.argv) > 1 else 0\nr = random.Random(seed)",
    ] {
        assert!(claims(setup), "{setup}");
    }
    for setup in [
        "seed = int(sys.argv[1])\nrandom.seed(seed)\nextra = -(seed == 123456)",
        "def seed(n): return -(n == 123456)\nextra = seed(int(sys.argv[1]))",
        "from sys import argv as words\nextra = -(words[1] == '123456')",
        "extra = -(sys.argv[-1] == '123456')",
        "import time\nextra = -(int(time.time()) == 1)",
        "import os\nextra = -(os.urandom(8) == bytes(8))",
        "extra = -(''.join({'a', 'b', 'c'}) == 'abc')",
        "extra = -(hash('a') == 1)",
    ] {
        assert!(!claims(setup), "{setup}");
    }
}

#[test]
fn a_few_seeds_that_differ_are_reached() {
    needs!("python3");
    let script = "import random, sys\n\
        print(random.randint(81, 90) if 10 < int(sys.argv[1]) <= 50 else random.randint(1, 5))";
    assert_eq!(run(script, 90, "--cases 150", 1)["input"], "90\n");
}

#[test]
fn a_skipped_input_leaves_a_check_short_of_exhaustive() {
    needs!("python3");
    let scratch = Scratch::new().with("gen.py", "import random\nprint(random.randint(1, 9))");
    let line = "./sum --reference ./slow-on=5 --gen gen.py --reference-time-limit 50ms";
    assert_eq!(stress(&scratch, line, 0)["exhaustive"], false);
}

#[test]
fn a_value_that_is_slow_does_not_rule_out_long_inputs() {
    needs!("python3");
    // The first input is the shortest, and too slow.
    let script = "from random import *\nn = randint(1, 20)\nprint(*[n] * n, randint(-30, -21))";
    let line = "./wrong-on=18 --reference ./slow-on=-21 --gen gen.py --reference-time-limit 50ms";
    let report =
        stress(&Scratch::new().with("gen.py", script), &format!("{line} --cases 600 -j 1"), 1);
    assert_eq!(report["input"], format!("{}-22\n", "18 ".repeat(18)));
}

#[test]
fn an_agreement_says_that_long_inputs_were_passed_over() {
    let line = "./sum --gen ./generator --reference-time-limit 50ms --reference ./slow-over=280";
    let report = stress(&Scratch::new(), &format!("{line} --cases 20"), 0);
    assert_mentions(&report["warnings"], "long inputs");
}

#[test]
fn a_timeout_passes_the_limit_by_a_clear_margin_or_the_report_says_so() {
    needs!("python3");
    let run = |milliseconds: &str| {
        let script = format!("import random\nprint(random.choice({milliseconds}))");
        let line = "./naps --reference ./sum --gen gen.py --time-limit 200ms --shrink-time 5min";
        stress(&Scratch::new().with("gen.py", script), line, 1)
    };
    let clear = run("[1, 290, 900, 9000]");
    assert_eq!((&clear["input"], &clear["minimality"]), (&"900\n".into(), &"unproved".into()));
    assert_mentions(&clear["detail"], "The limit is 200ms");
    assert_mentions(&run("[290]")["warnings"], "only just exceeds the time limit");
}

#[test]
fn equal_seeds_and_restored_states_repeat() {
    needs!("python3");
    for pair in [
        "[draw(random.Random(sys.argv[1])) for _ in 'ab']",
        "[random.seed(7) or draw(random) for _ in 'ab']",
        "(state := random.getstate()) and [random.setstate(state) or draw(random) for _ in 'ab']",
        "(r := random.Random()) and [draw(copy.deepcopy(r)), draw(r)]",
    ] {
        let start = format!(
            "import copy, random, sys\n\
             def draw(r): return [r.randint(1, 99) for _ in range(r.randint(1, 9))]\na, b = {pair}\n"
        );
        run(&format!("{start}print(*a, 100 * (a != b))"), 100, "--cases 40", 0);
    }
    let twice =
        "import random\na, b = [random.Random(1).randint(1, 999) for _ in 'ab']\nprint(a, b)";
    shrinks_to(twice, 90, "90 90\n");
    let apart = "import random\na, b = [random.Random(k).randint(1, 9) for k in (1, 2)]\nprint(90 * (a != b))";
    shrinks_to(apart, 90, "90\n");
}

#[test]
fn streams_with_one_seed_and_different_draws_are_left_to_python() {
    needs!("python3");
    let script = "import random, sys\n\
        a, b = [random.Random(sys.argv[1]).getrandbits(bits) for bits in (4, 8)]\n\
        print(a, 90 * (a != b >> 4))";
    assert_eq!(run(script, 90, "--cases 20", 0)["exhaustive"], false);
}

#[test]
fn one_case_is_no_sign_that_the_input_never_varies() {
    let report = stress(&Scratch::new(), "./sum --reference ./sum --gen ./generator --cases 1", 0);
    assert_eq!(report["warnings"], serde_json::json!([]));
}
