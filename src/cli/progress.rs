//! What is shown on stderr while a campaign runs.

use std::io::{self, Write};
use std::sync::{Arc, Once, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::harness::{Progress, Settings};
use crate::text::printable;

/// The number of steps in a full bar.
const WHOLE: u64 = 1_000;
/// Once shrinking has taken this long and has made most of its progress, the best counterexample so
/// far is shown.
const QUIET: Duration = Duration::from_secs(2);
/// After this long it is shown whatever the progress.
const LONGEST_QUIET: Duration = Duration::from_secs(6);

/// Calls `run` with a bar, if stderr is a terminal.
pub(super) fn with_progress<T>(
    name: &str,
    settings: &Settings,
    shows_best: bool,
    run: impl FnOnce(&Settings) -> T,
) -> T {
    let has_end = settings.time.is_some() || settings.cases.is_some();
    let template =
        if has_end { "{prefix} [{bar:24}] {wide_msg}" } else { "{prefix} {spinner} {wide_msg}" };
    let style =
        ProgressStyle::with_template(template).expect("a valid template").progress_chars("=> ");
    let bar = ProgressBar::new(WHOLE).with_style(style).with_prefix(printable(name));
    let is_hidden = bar.is_hidden();
    if !is_hidden {
        bar.set_message("getting ready");
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    let (shown, time, limit) = (bar.clone(), settings.time, settings.cases);
    let (searching, shrinking, preview) = (OnceLock::new(), OnceLock::new(), Once::new());
    let watch = move |progress: Progress<'_>| match progress {
        Progress::Shrinking { pass, candidates, is_settled, best } => {
            let quiet = if is_settled { QUIET } else { LONGEST_QUIET };
            if shows_best && shrinking.get_or_init(Instant::now).elapsed() > quiet {
                preview.call_once(|| {
                    let best = best();
                    let heading = format!("So far, {}", best.verdict);
                    let footing = "Still shrinking. Ctrl-C stops, and saves the best.";
                    let _ =
                        shown.suspend(|| writeln!(io::stderr(), "{heading}\n\n{best}{footing}\n"));
                });
            }
            let tried = HumanCount(candidates);
            shown.set_message(format!("shrinking a failure, {pass}: {tried} tried"));
        }
        _ if is_hidden => {}
        Progress::Replaying(_) | Progress::FinalRun => {}
        Progress::Testing { done, total } => {
            shown.set_position(done * WHOLE / total);
            shown.set_message(format!("test {} of {total}", done + 1));
        }
        Progress::Searching { cases } => {
            let elapsed = searching.get_or_init(Instant::now).elapsed();
            let of_time = time.map_or(0.0, |time| elapsed.div_duration_f64(time));
            let of_cases = limit.map_or(0.0, |limit| cases as f64 / limit as f64);
            shown.set_position((of_time.max(of_cases) * WHOLE as f64) as u64);
            shown.set_message(format!("{} cases", HumanCount(cases)));
        }
    };
    let result = run(&Settings { watch: Arc::new(watch), ..settings.clone() });
    bar.finish_and_clear();
    result
}
