//! A generator script under `steer.py`, which describes the messages.

use std::fmt::Write;
use std::process::ExitStatus;

use super::Pool;
use crate::harness::{Choice, Fault, Plan};
use crate::program::process::Ending;
use crate::program::{Host, Limits, Program};

pub(in crate::program) struct Steered<'a>(Pool<'a>);

/// What one run of a generator drew, and its output unless it was cut short.
pub(in crate::program) type Drawn = (Vec<Choice>, Option<Vec<u8>>);

impl<'a> Steered<'a> {
    pub fn new(host: &'a Host, program: Program) -> Result<Self, Fault> {
        Pool::new(host, program, include_str!("steer.py")).map(Self)
    }

    /// Runs the script once, with `argument` as its seed.
    pub fn run(&self, plan: &Plan<'_>, argument: u32) -> Result<Drawn, Fault> {
        let drawn = self.ask(&request(plan, argument))?;
        let (Plan::Random { seed, .. }, None) = (plan, &drawn.1) else { return Ok(drawn) };
        // Steering can keep a recursion or a loop from ending that ends at its own odds.
        match self.ask(&format!("natural {argument} {seed}\n"))? {
            (choices, None) => Err(Fault::new(format!(
                "the generator {} drew {} random numbers for one input, which is the limit. Can \
                 one of its loops fail to end? Its first draws were {:?}",
                self.0.program.source.display(),
                choices.len(),
                choices.iter().take(8).map(|choice| choice.value).collect::<Vec<_>>(),
            ))),
            drawn => Ok(drawn),
        }
    }

    fn ask(&self, request: &str) -> Result<Drawn, Fault> {
        let (mut choices, mut is_whole) = (Vec::new(), false);
        let run = self.0.ask(request, b"", Limits::HELPER, |reply| {
            let (status, numbers) = reply.split_once(' ').unwrap_or((reply, ""));
            (choices, is_whole) = (parse_choices(numbers)?, status == "done");
            Some(if status == "failed" {
                Ending::Exception
            } else {
                Ending::Status(ExitStatus::default())
            })
        })?;
        let text = self.0.program.generated(run)?;
        Ok((choices, is_whole.then_some(text)))
    }
}

fn request(plan: &Plan<'_>, argument: u32) -> String {
    match *plan {
        Plan::Random { seed, .. } => format!("random {argument} {seed}\n"),
        Plan::Replay { tape, lenient, most } => {
            let mut line = format!("replay {argument} {most} {}", u8::from(lenient));
            for choice in tape {
                write!(line, " {} {}", choice.value, choice.site).expect("a string has room");
            }
            line + "\n"
        }
    }
}

fn parse_choices(numbers: &str) -> Option<Vec<Choice>> {
    let mut numbers = numbers.split_ascii_whitespace().map(|word| word.parse::<i128>().ok());
    let mut choices = Vec::new();
    while let Some(value) = numbers.next() {
        let (low, high, site) = (numbers.next()??, numbers.next()??, numbers.next()??);
        choices.push(Choice { value: value?, low, high, site: site.try_into().ok()? });
    }
    Some(choices)
}
