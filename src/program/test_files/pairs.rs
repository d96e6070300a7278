//! Gives each input its answer, and leaves no file that looks like a test out in silence.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::fault_in;
use super::names::{Name, Part};
use crate::harness::Fault;

pub(super) type Pair<'a> = (&'a Path, Option<&'a Path>);

/// The tests, in the order of `files`, and the files that might be tests but were not taken so.
pub(super) fn pair<'a>(
    files: &[(Name, &'a Path)],
) -> Result<(Vec<Pair<'a>>, Vec<&'a Path>), Fault> {
    let (mut answer_of, mut is_used) = (vec![None; files.len()], vec![false; files.len()]);
    for strictness in 0..2 {
        let mut groups: HashMap<&Path, Vec<usize>> = HashMap::new();
        for at in (0..files.len()).filter(|&at| !is_used[at]) {
            groups.entry(&files[at].0.keys[strictness]).or_default().push(at);
        }
        for mut group in groups.into_values() {
            let part = |at: usize| files[at].0.part;
            group.sort_by_key(|&at| part(at));
            let of =
                |wanted| Vec::from_iter(group.iter().copied().filter(|&at| part(at) == wanted));
            let answers = Vec::from_iter(
                group.iter().copied().filter(|&at| matches!(part(at), Part::Answer(_))),
            );
            let (Part::Input | Part::Unmarked, Some(&answer)) = (part(group[0]), answers.first())
            else {
                continue;
            };
            let (inputs, best) = (of(part(group[0])), of(part(answer)));
            // Names such as `1-2` and `1_2` differ only in what the keys leave out.
            if inputs.len() != best.len() {
                let clash = Vec::from_iter(
                    [inputs, best].concat().iter().map(|&at| files[at].1.display().to_string()),
                );
                return Err(Fault::new(format!(
                    "it is not clear which answer is for which input, among {}. Rename them",
                    clash.join(", ")
                )));
            }
            for (input, answer) in inputs.into_iter().zip(best) {
                (answer_of[input], is_used[input]) = (Some(files[answer].1), true);
            }
            answers.into_iter().for_each(|at| is_used[at] = true);
        }
    }

    let paired = files.iter().zip(&answer_of).filter(|(_, answer)| answer.is_some());
    let usual = Vec::from_iter(paired.map(|((name, _), _)| name.part));
    let may_be_unmarked = usual.is_empty() || usual.contains(&Part::Unmarked);
    let tests =
        files.iter().zip(&is_used).filter(|&(it, &is_used)| is_used || it.0.part == Part::Input);
    let folders: HashSet<_> = tests.map(|((_, path), _)| path.parent()).collect();

    let (mut pairs, mut left_out) = (Vec::new(), Vec::new());
    for (at, &(ref name, path)) in files.iter().enumerate() {
        match name.part {
            _ if answer_of[at].is_some() => pairs.push((path, answer_of[at])),
            _ if is_used[at] => {}
            Part::Input if name.is_certain => pairs.push((path, None)),
            Part::Unmarked if name.is_certain && may_be_unmarked => pairs.push((path, None)),
            // A folder of outputs alone may be a program's own.
            Part::Answer(_) if name.is_certain && folders.contains(&path.parent()) => {
                return Err(fault_in(
                    path,
                    "this answer has no input. Give both one name, as 1.in and 1.ans",
                ));
            }
            Part::Packed => {
                return Err(fault_in(path, "a test cannot be read from this file. Unpack it"));
            }
            _ => left_out.extend(name.is_likely.then_some(path)),
        }
    }
    Ok((pairs, left_out))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each test as `input=answer`, then `?` and each file that is left out.
    fn paired(names: &str) -> String {
        let paths = Vec::from_iter(names.split(' ').map(|name| Path::new("top").join(name)));
        let layout = super::super::names::Layout::of(paths.iter().map(|path| &**path));
        let named = paths.iter().filter_map(|it| Some((layout.name("top".as_ref(), it)?, &**it)));
        let files = Vec::from_iter(named);
        let shown = pair(&files).map(|(pairs, left_out)| {
            let test = |(input, answer): &Pair<'_>| {
                format!("{}={}", input.display(), answer.unwrap_or("".as_ref()).display())
            };
            let left_out = left_out.iter().map(|path| format!("?{}", path.display()));
            Vec::from_iter(pairs.iter().map(test).chain(left_out)).join(" ")
        });
        shown.unwrap_or_else(|fault| fault.message).replace("top/", "")
    }

    #[test]
    fn every_convention_pairs_up() {
        for pair in [
            "1.in 1.ans",
            "1.IN 1.OUT",
            "02 02.a",
            "2.txt 2.ans",
            "1.in.txt 1.ans.txt",
            "1.in.txt 1.ans",
            "input1.txt output1.txt",
            "input.txt output.txt",
            "1_in.txt 1_out.txt",
            "a.in.2 a.out.2",
            "in/big.txt out/big.txt",
            "in/1.in ans/1.out",
            "input1.in output1.out",
            "out-of-range.in out-of-range.ans",
            "a.in a.out",
            "big.dat big.ans",
            "inputs/input00.txt outputs/output00.txt",
            "2.stdin 2.stdout",
            "2.i 2.o",
            "02.dat 02.sol",
            "big.txt big_res.txt",
            "sampleInput.txt sampleOutput.txt",
            "sampleinput2.txt sampleoutput2.txt",
            "01-no-answer 01-no-answer.a",
            "2.test 2.test.out",
            "2.in 2.in.a",
            "in/2.in out/2.in",
            "in/no-answer.json out/no-answer.json",
            "1.in out/1.out",
        ] {
            assert_eq!(paired(pair), pair.replace(' ', "="));
        }
    }

    #[test]
    fn the_nearest_name_is_the_answer() {
        assert_eq!(paired("1.ans 1.ans.txt 1.in 1.in.txt"), "1.in=1.ans 1.in.txt=1.ans.txt");
        assert_eq!(paired("1.ans 1.in 1.out"), "1.in=1.ans");
        assert_eq!(paired("1-2.ans 1-2.in 1_2.ans 1_2.in"), "1-2.in=1-2.ans 1_2.in=1_2.ans");
        assert!(paired("1-2.in 1_2.ans 1_2.in").contains("not clear which answer"));
    }

    #[test]
    fn nothing_that_looks_like_a_test_is_left_out_in_silence() {
        assert_eq!(paired("03 big.in test4.txt"), "03= big.in= test4.txt=");
        assert_eq!(paired("1.in.bak input.txt notes2.txt"), "?1.in.bak ?input.txt ?notes2.txt");
        assert_eq!(paired("README 1.png 1.in.statement input_validator.cpp notes.txt"), "");
        assert_eq!(
            paired("1.in 1.out 2026.txt results/1.out"),
            "1.in=1.out ?2026.txt ?results/1.out"
        );
        assert_eq!(paired("1.ans 1.in 1.in.gz"), "1.in=1.ans");
        assert!(
            paired("1.in 2.out").contains("has no input") && paired("1.in.gz").contains("Unpack")
        );
    }
}
