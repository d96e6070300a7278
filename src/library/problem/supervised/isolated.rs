//! A problem's cases, judged in a child process. Both processes run the generator.

use super::case::{Case, Provenance};
use super::helper_fault;
use crate::harness::{Failure, Fault, Purpose, Tally};
use crate::library::problem::subject::Checked;
use crate::library::supervision::isolation::{self, Isolation, Mishap};
use crate::library::supervision::wire::{Numbers, Wire, wire};

pub(super) struct Request {
    provenance: Provenance,
    focus: Option<Failure>,
    is_repeat: bool,
}

pub(super) enum Reply {
    /// Any failure, the number of skipped cases, and the count of each label.
    Judged(Option<Failure>, u64, Vec<(String, u64)>),
    Faulted(Fault),
}

wire! { struct Request { provenance, focus, is_repeat } }
wire! {
    enum Provenance { 0 Choices(recipe), 1 Text(text, index) }
    enum Reply { 0 Judged(failure, skipped, labels), 1 Faulted(fault) }
}

/// Judges one case, in the child.
pub(super) fn answer<I>(problem: &dyn Checked<I>, request: Request) -> Reply {
    let purpose = match &request.focus {
        None => Purpose::Search,
        Some(focus) if request.is_repeat => Purpose::Repeat(focus),
        Some(focus) => Purpose::Shrink(focus),
    };
    let mut tally = Tally::default();
    let judged = request.provenance.remake(&problem.subject()).and_then(|(input, _)| {
        problem.judge_by_turns(&input, purpose, &mut tally, &|turn| isolation::tell(&turn))
    });
    let labels = tally.labels.into_iter().map(|(name, count)| (name.to_owned(), count)).collect();
    judged.map_or_else(Reply::Faulted, |failure| Reply::Judged(failure, tally.skipped, labels))
}

/// Has the child judge a case, and blames a hang or an abort on the code that was running.
pub(super) fn check<I>(
    problem: &dyn Checked<I>,
    isolation: &mut Isolation<'_>,
    case: &Case<I>,
    purpose: Purpose<'_>,
    tally: &mut Tally,
) -> Result<Option<Failure>, Fault> {
    let (focus, is_repeat) = (purpose.focus().cloned(), matches!(purpose, Purpose::Repeat(_)));
    let request = Request { provenance: case.provenance.clone(), focus, is_repeat };
    let (is_hurried, mut turn) = (matches!(purpose, Purpose::Shrink(_)), None);
    match isolation.call(&request, is_hurried, |news| turn = news)? {
        Ok(Reply::Faulted(fault)) => Err(fault),
        Ok(Reply::Judged(failure, skipped, labels)) => {
            tally.skipped += skipped;
            for (name, count) in labels {
                let known = problem.label_names().into_iter().find(|known| *known == name);
                known.into_iter().for_each(|name| *tally.labels.entry(name).or_default() += count);
            }
            Ok(failure)
        }
        Err(mishap) => {
            let is_cut_short = matches!(mishap, Mishap::CutShort(_));
            tally.skipped += u64::from(is_cut_short);
            match turn {
                Some(solver) => Ok(Some(mishap.blamed_on(problem.solver_name(solver)))),
                None if is_cut_short => Ok(None),
                None => Err(helper_fault(&problem.subject(), &case.input, &mishap.describe())),
            }
        }
    }
}
