//! Talks to the Python processes that run a generator script under `steer.py`.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Mutex;

use super::too_much_output;
use crate::harness::{Choice, Fault, Plan};
use crate::program::process::{Ending, Group, Meter, Run, TICK};
use crate::program::{Host, Limits, Program};

const STEER: &str = include_str!("steer.py");

pub(super) struct Script<'a> {
    host: &'a Host,
    program: Program,
    steer: PathBuf,
    idle: Mutex<Vec<Interpreter<'a>>>,
}

struct Interpreter<'a> {
    group: Group<'a>,
    socket: BufReader<UnixStream>,
    stdout: File,
    stderr: File,
}

/// What one run of the script drew, and its output unless it was cut short.
pub(super) type Drawn = (Vec<Choice>, Option<Vec<u8>>);

impl<'a> Script<'a> {
    pub fn new(host: &'a Host, program: Program) -> Result<Self, Fault> {
        let steer = host.scratch().join("steer.py");
        fs::write(&steer, STEER).map_err(|error| program.cannot_run(&error))?;
        Ok(Self { host, program, steer, idle: Mutex::default() })
    }

    /// Runs the script once, with `argument` as its seed.
    pub fn run(&self, plan: &Plan<'_>, argument: u32) -> Result<Drawn, Fault> {
        let cannot_run = |error| self.program.cannot_run(&error);
        let idle = self.idle.lock().expect("no thread panics").pop();
        let mut interpreter = idle.map_or_else(|| self.start(), Ok).map_err(cannot_run)?;
        let reply = interpreter.ask(self.host, &request(plan, argument)).map_err(cannot_run)?;
        let stdout = take_contents(&mut interpreter.stdout).map_err(cannot_run)?;
        let stderr = take_contents(&mut interpreter.stderr).map_err(cannot_run)?;
        if stdout.len() > Limits::HELPER.output {
            return Err(too_much_output(&self.program));
        }
        let broke = |ending| {
            self.program
                .broke("generator", &Run { ending, stdout: Vec::new(), stderr: stderr.clone() })
        };
        let reply = reply.map_err(broke)?;
        self.idle.lock().expect("no thread panics").push(interpreter);

        let (status, numbers) = reply.split_once(' ').unwrap_or_default();
        match (status, parse_choices(numbers)) {
            ("done", Some(choices)) => Ok((choices, Some(stdout))),
            ("cut", Some(choices)) => Ok((choices, None)),
            _ => Err(super::with_partial_output(broke(Ending::Exception), &stdout)),
        }
    }

    fn start(&self) -> io::Result<Interpreter<'a>> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(TICK))?;
        let (stdout, stderr) = (self.host.unnamed_file()?, self.host.unnamed_file()?);
        let mut program = self.program.clone();
        program.arguments.insert(program.arguments.len() - 1, self.steer.clone().into());
        let mut command = program.command();
        command.arg(Limits::HELPER.output.to_string());
        // Otherwise a set of strings would come out in a different order in each interpreter.
        command.env("PYTHONHASHSEED", "0");
        command
            .stdin(OwnedFd::from(theirs))
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        Ok(Interpreter {
            group: self.host.spawn(command)?,
            socket: BufReader::new(ours),
            stdout,
            stderr,
        })
    }
}

impl Interpreter<'_> {
    /// The reply, or how the interpreter ended without one.
    fn ask(&mut self, host: &Host, request: &str) -> io::Result<Result<String, Ending>> {
        let mut meter = Meter::new(self.group.pid(), Limits::HELPER);
        let mut reply = Vec::new();
        let mut outcome = self.socket.get_mut().write_all(request.as_bytes()).map(|()| 1);
        while !reply.ends_with(b"\n") {
            match outcome {
                Ok(1..) => {}
                Err(error)
                    if matches!(
                        error.kind(),
                        io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut
                    ) => {}
                _ => return Ok(Err(Ending::Status(self.group.end()?.status))),
            }
            if host.interrupt.is_raised() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            if let Some(ending) = meter.exceeded() {
                return Ok(Err(ending));
            }
            outcome = self.socket.read_until(b'\n', &mut reply);
        }
        String::from_utf8(reply).map(Ok).map_err(io::Error::other)
    }
}

fn request(plan: &Plan<'_>, argument: u32) -> String {
    match *plan {
        Plan::Random { seed } => format!("random {argument} {seed}\n"),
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

/// Empties a file whose position is shared with the interpreter.
fn take_contents(file: &mut File) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    if file.metadata()?.len() > 0 {
        file.rewind()?;
        file.read_to_end(&mut contents)?;
        file.set_len(0)?;
        file.rewind()?;
    }
    Ok(contents)
}
