//! Cases in a child process.
//!
//! The child is this program run again, with just this test. When it comes to the same check, it
//! serves requests from a pipe. Its replies are marked lines among all that it prints.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use super::termination::{TICK, Termination, case_time};
use crate::harness::{Fault, SLACK, Settings};
use crate::library::libtest::current_test;
use crate::library::wire::{Wire, from_line, to_line};

/// The variable that gives a child the parent's [`HISTORY`]. The child serves the check that comes
/// after those.
pub(in crate::library) const EARLIER: &str = "CROSSCHECK_CHILD";
/// Marks a check in which no case hung or died, so that a child can run it in its own process.
const CALM: char = '.';
const TERMINATED: char = '!';
/// Starts each line that is a reply, and not the output of the code under test.
const MARK: &str = "\u{1}crosscheck ";
const START_TIME: Duration = Duration::from_secs(60);
/// The least time that a candidate gets while a failure is shrunk.
const LEAST_TIME: Duration = Duration::from_millis(200);
const MOST_LINE_BYTES: u64 = 1 << 28;
/// How much of what the child printed last goes into a report.
const LINES_KEPT: usize = 12;

thread_local! {
    /// `CALM` or `TERMINATED` for each isolated check that this test has reached.
    static HISTORY: RefCell<Vec<char>> = const { RefCell::new(Vec::new()) };
}

/// In a child that has not reached its own check, counts off an earlier one and returns its entry
/// in the parent's history.
fn pass_earlier_check() -> Option<char> {
    let sign = env::var(EARLIER).ok()?.chars().nth(HISTORY.with_borrow(Vec::len))?;
    HISTORY.with_borrow_mut(|history| history.push(sign));
    Some(sign)
}

/// Whether this is a child at an earlier isolated `test()`, which the parent has already run.
pub(in crate::library) fn skips_test() -> bool {
    pass_earlier_check().is_some()
}

/// Sends the parent an update at once, since the running case may never return.
pub(super) fn tell(update: &impl Wire) {
    reply('.', update);
}

fn reply(kind: char, message: &impl Wire) {
    if io::stdout().write_all(format!("\n{MARK}{kind}{}\n", to_line(message)).as_bytes()).is_err() {
        process::exit(1);
    }
}

fn serve<Q: Wire, R: Wire>(mut answer: impl FnMut(Q) -> R) -> ! {
    let (sender, requests) = mpsc::channel();
    // This thread also ends a child that hangs after its parent has gone.
    thread::spawn(move || {
        let pipe: Box<dyn Read> = match cfg!(unix) {
            true => Box::new(File::open("/dev/fd/3").expect("the parent has passed it")),
            false => Box::new(io::stdin()),
        };
        lines_of(pipe).for_each(|line| _ = sender.send(line));
        process::exit(0);
    });
    reply('=', &true);
    for request in requests {
        reply('=', &answer(from_line(&request).expect("the parent is the same program")));
    }
    process::exit(0)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    Usual,
    /// While shrinking, each candidate that hangs would use the whole time limit. So it gets only a
    /// multiple of the slowest case's time.
    Hurried,
    /// As usual, and what the case prints is passed on.
    Aloud,
}

/// The parent's side.
pub(super) struct Isolation<'a> {
    settings: &'a Settings,
    check: usize,
    server: Option<Server>,
    slowest: Duration,
}

impl<'a> Isolation<'a> {
    /// `None` if the cases are to run in this process. In the child that is meant for this check,
    /// it serves with `answer` and never returns.
    pub fn new<Q: Wire, R: Wire>(
        settings: &'a Settings,
        answer: impl FnMut(Q) -> R,
    ) -> Option<Self> {
        if !settings.is_isolated {
            return None;
        }
        let check = HISTORY.with_borrow(Vec::len);
        match pass_earlier_check() {
            // Children of children would double the time with every check of a test.
            Some(CALM) => return None,
            Some(_) => {}
            None if env::var_os(EARLIER).is_some() => serve(answer),
            None => HISTORY.with_borrow_mut(|history| history.push(CALM)),
        }
        Some(Self { settings, check, server: None, slowest: Duration::ZERO })
    }

    /// Has the child answer `request`.
    pub fn call<N: Wire, R: Wire>(
        &mut self,
        request: &impl Wire,
        pace: Pace,
        on_update: impl FnMut(N),
    ) -> Result<Result<R, Termination>, Fault> {
        let mut server = self.server.take().map_or_else(|| self.start(), Ok)?;
        let full = case_time(self.settings, self.slowest);
        let limit = if pace == Pace::Hurried {
            full.min(LEAST_TIME.max(SLACK * self.slowest))
        } else {
            full
        };
        let request = to_line(request) + "\n";
        // If the child has died, its output tells how.
        let _ = server.child.stdin.as_ref().map(|mut it| it.write_all(request.as_bytes()));
        Ok(match server.wait(limit, pace, on_update) {
            Ok((answer, time)) => {
                (self.server, self.slowest) = (Some(server), self.slowest.max(time));
                Ok(answer)
            }
            Err(end) => {
                HISTORY.with_borrow_mut(|history| history[self.check] = TERMINATED);
                let is_cut_short = matches!(end, Termination::Hung(_)) && limit < full;
                Err(if is_cut_short { Termination::CutShort(limit) } else { end })
            }
        })
    }

    fn start(&self) -> Result<Server, Fault> {
        let mut server = Server::spawn(self.check)
            .map_err(|error| Fault::new(format!("cannot start a child process: {error}")))?;
        match server.wait::<bool, bool>(START_TIME, Pace::Usual, drop) {
            Ok(_) => Ok(server),
            Err(end) => Err(Fault::new(format!(
                "the child process never came to this check, which must run on the test's own \
                 thread or the main one. It {}",
                end.describe()
            ))),
        }
    }
}

struct Server {
    child: Child,
    lines: Receiver<String>,
}

impl Server {
    fn spawn(check: usize) -> io::Result<Self> {
        let (program, mut command) = (env::current_exe()?, Command::new("/bin/sh"));
        // The requests move off stdin, which any program that a case starts would share.
        command.args(["-c", r#"exec /usr/bin/env "$@" 3<&0 </dev/null"#, "sh"]);
        // A shell drops a variable whose name it could not use.
        let is_odd = |name: &OsString| {
            name.to_string_lossy().contains(|it: char| it != '_' && !it.is_ascii_alphanumeric())
        };
        let odd = env::vars_os().filter(|(name, _)| is_odd(name));
        command.args(odd.map(|(name, value)| [name, value].join("=".as_ref()))).arg(&program);
        let mut command = if cfg!(unix) { command } else { Command::new(program) };
        match current_test() {
            Some(test) => command.args([&test, "--exact", "--include-ignored", "--nocapture"]),
            None if thread::current().name().is_some() => command.args(env::args_os().skip(1)),
            None => {
                return Err(io::Error::other("this is neither a test's thread nor the main one"));
            }
        };
        let (output, writer) = io::pipe()?;
        let earlier = HISTORY.with_borrow(|history| String::from_iter(&history[..check]));
        command.env(EARLIER, earlier).stdin(Stdio::piped());
        let child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
        let (sender, lines) = mpsc::sync_channel(1024);
        thread::spawn(move || lines_of(output).try_for_each(|line| sender.send(line)));
        Ok(Self { child, lines })
    }

    /// The reply, and how long it took.
    fn wait<N: Wire, R: Wire>(
        &mut self,
        limit: Duration,
        pace: Pace,
        mut on_update: impl FnMut(N),
    ) -> Result<(R, Duration), Termination> {
        let (mut time, mut before, mut words) = (Duration::ZERO, Instant::now(), Vec::new());
        loop {
            let line = self.lines.recv_timeout(TICK);
            time += std::mem::replace(&mut before, Instant::now()).elapsed().min(2 * TICK);
            let line = match line {
                // A program that the case has started may still hold the pipe.
                Err(RecvTimeoutError::Timeout) if !matches!(self.child.try_wait(), Ok(None)) => {
                    break;
                }
                Err(RecvTimeoutError::Disconnected) => break,
                _ if time > limit => return Err(Termination::Hung(limit)),
                line => line.unwrap_or_default(),
            };
            match line.strip_prefix(MARK).and_then(|reply| reply.split_at_checked(1)) {
                Some(("=", answer)) => match from_line(answer) {
                    Some(answer) => return Ok((answer, time)),
                    None => words.push("Another thread printed into the child's reply.".to_owned()),
                },
                Some((".", update)) => from_line(update).into_iter().for_each(&mut on_update),
                _ if line.is_empty() => {}
                _ => {
                    if pace == Pace::Aloud {
                        println!("{line}");
                    }
                    words.push(line.chars().take(300).collect::<String>());
                }
            }
            words.drain(..words.len().saturating_sub(LINES_KEPT));
        }
        let status = self.child.wait().map_or_else(|it| it.to_string(), |it| it.to_string());
        Err(Termination::Died(status, words.join("\n")))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

fn lines_of(output: impl Read) -> impl Iterator<Item = String> {
    let mut output = BufReader::new(output);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        output
            .by_ref()
            .take(MOST_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&it| it > 0)?;
        Some(String::from_utf8_lossy(&line).trim_end().to_owned())
    })
}
