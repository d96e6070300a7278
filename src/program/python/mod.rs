//! Keeps Python interpreters alive, since starting one costs far more than a typical run.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::sync::Mutex;

use tempfile::{NamedTempFile, TempDir};

use super::process::{Ending, Group, Meter, Run, TICK};
use super::{Host, Limits, Program};
use crate::harness::Fault;

pub(super) const WARM: &[(&str, &str)] = &[("warm.py", include_str!("warm.py"))];

/// As many interpreters as are needed at once, each running `server` on the user's script.
pub(super) struct Pool<'a> {
    host: &'a Host,
    program: Program,
    /// Holds the server's files.
    folder: TempDir,
    server: &'static str,
    idle: Mutex<Vec<Interpreter<'a>>>,
}

struct Interpreter<'a> {
    group: Group<'a>,
    socket: BufReader<UnixStream>,
    input: NamedTempFile,
    stdout: File,
    stderr: File,
}

impl<'a> Pool<'a> {
    /// `files` are the server's names and sources. The first is the one to run.
    pub fn new(
        host: &'a Host,
        program: Program,
        files: &[(&'static str, &str)],
    ) -> Result<Self, Fault> {
        let folder = TempDir::new_in(host.scratch()).map_err(|error| program.cannot_run(&error))?;
        for (name, source) in files {
            fs::write(folder.path().join(name), source)
                .map_err(|error| program.cannot_run(&error))?;
        }
        Ok(Self { host, program, folder, server: files[0].0, idle: Mutex::default() })
    }

    /// Sends one line. `read` makes an ending of the line that comes back.
    pub fn ask(
        &self,
        request: &str,
        input: &[u8],
        limits: Limits,
        read: impl FnOnce(&str) -> Option<Ending>,
    ) -> Result<Run, Fault> {
        let exchange = || {
            let idle = self.idle.lock().expect("no thread panics").pop();
            let mut interpreter = idle.map_or_else(|| self.start(), Ok)?;
            interpreter.input.as_file().write_all_at(input, 0)?;
            interpreter.input.as_file().set_len(input.len() as u64)?;
            let reply = interpreter.ask(self.host, request, limits)?;
            let stdout = take_contents(&mut interpreter.stdout)?;
            let stderr = take_contents(&mut interpreter.stderr)?;
            let ending = match reply {
                _ if stdout.len() > limits.output => Ending::OutputLimit,
                Ok(reply) => {
                    let ending = read(reply.trim_end()).ok_or(io::ErrorKind::InvalidData)?;
                    self.idle.lock().expect("no thread panics").push(interpreter);
                    ending
                }
                Err(ending) => ending,
            };
            Ok(Run { ending, stdout, stderr })
        };
        exchange().map_err(|error| self.program.cannot_run(&error))
    }

    fn start(&self) -> io::Result<Interpreter<'a>> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(TICK))?;
        let input = NamedTempFile::new_in(self.host.scratch())?;
        let (stdout, stderr) = (self.host.unnamed_file()?, self.host.unnamed_file()?);
        let mut program = self.program.clone();
        program
            .arguments
            .insert(program.arguments.len() - 1, self.folder.path().join(self.server).into());
        let mut command = program.command();
        command
            .arg(Limits::HELPER.output.to_string())
            .arg(input.path())
            .args(&program.later_arguments);
        // Otherwise a set of strings would come out in a different order in each interpreter.
        command.env("PYTHONHASHSEED", "0");
        command
            .stdin(OwnedFd::from(theirs))
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        let group = self.host.spawn(command)?;
        Ok(Interpreter { group, socket: BufReader::new(ours), input, stdout, stderr })
    }
}

impl Interpreter<'_> {
    /// The reply, or how the interpreter ended without one.
    fn ask(
        &mut self,
        host: &Host,
        request: &str,
        limits: Limits,
    ) -> io::Result<Result<String, Ending>> {
        let mut meter = Meter::new(self.group.pid(), limits);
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
