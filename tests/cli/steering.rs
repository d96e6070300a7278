//! What every shim must do. A language joins with one line, and its own `shapes` generator.

use std::path::Path;

use crate::any_problem::stress;
use crate::scratch::{ROOT, Scratch, has};

/// Each shape of input, and the smallest one that has a number of at least 90.
const MINIMA: [(&str, &str); 8] = [
    ("list", "2 1 90\n"),
    ("tree", "1 2 90\n"),
    ("string", "cab 90\n"),
    ("permutation", "2 1 0 90\n"),
    ("ranges", "1 2 90\n"),
    ("distinct", "0 90\n"),
    // The generator's own odds would never lead to these two.
    ("equal", "90 -1 -1 -1 -1\n"),
    ("middle", "90\n"),
];

macro_rules! suite {
    ($language:ident, $file:literal, needs: $tool:literal) => {
        mod $language {
            #[test]
            fn every_shape_is_found_and_shrunk() {
                super::MINIMA
                    .iter()
                    .for_each(|(shape, minimum)| super::shrinks($file, $tool, shape, minimum));
            }

            #[test]
            fn threads_change_nothing() {
                super::repeats($file, $tool);
            }
        }
    };
}

suite!(python, "shapes.py", needs: "python3");

fn run(file: &str, shape: &str, flags: &str) -> serde_json::Value {
    let source = std::fs::read(Path::new(ROOT).join("tests/cli/programs/steered").join(file));
    let line =
        format!("./wrong-from=90 --reference ./sum --gen {file} --gen-arg {shape} --cases 5000");
    stress(&Scratch::new().with(file, source.unwrap()), &format!("{line} {flags}"), 1)
}

fn shrinks(file: &str, tool: &str, shape: &str, minimum: &str) {
    if has(tool) {
        let report = run(file, shape, "");
        assert_eq!(
            (&report["input"], &report["warnings"]),
            (&minimum.into(), &serde_json::json!([]))
        );
    }
}

fn repeats(file: &str, tool: &str) {
    if has(tool) {
        let [one, many] = ["--jobs 1", "--jobs 5"].map(|jobs| run(file, "middle", jobs));
        assert!(one["cases"].as_u64() > Some(1) && one["cases"] == many["cases"], "{one} {many}");
    }
}
