//! Gives each input its answer, and leaves no file that looks like a test out in silence.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::fault_in;
use super::names::{Name, Part};
use crate::harness::Fault;

pub(super) type Pair<'a> = (&'a Path, Option<&'a Path>);

/// The tests, in the order of `files`, and the files that might be tests but were not taken so.
pub(super) fn pair(
    files: &[(Option<Name>, PathBuf)],
) -> Result<(Vec<Pair<'_>>, Vec<&Path>), Fault> {
    let files =
        Vec::from_iter(files.iter().filter_map(|(name, path)| Some((name.as_ref()?, &**path))));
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

    let (mut pairs, mut left_out) = (Vec::new(), Vec::new());
    for (at, &(name, path)) in files.iter().enumerate() {
        match name.part {
            _ if answer_of[at].is_some() => pairs.push((path, answer_of[at])),
            _ if is_used[at] => {}
            Part::Input | Part::Unmarked if name.is_certain => pairs.push((path, None)),
            Part::Answer(_) if name.is_certain => {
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
        let file = |name| {
            (Name::of("top".as_ref(), &Path::new("top").join(name)), Path::new("top").join(name))
        };
        let files = Vec::from_iter(names.split(' ').map(file));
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
        assert!(paired("2.out").contains("has no input") && paired("1.in.gz").contains("Unpack"));
    }
}
