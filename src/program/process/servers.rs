//! *Servers*: processes that stay alive and run a program many times, since starting a process
//! costs more than a typical run.
//!
//! A server's standard input is a socket, on which it gets a line for each run and replies with a
//! line. The run's input is in the file that `CROSSCHECK_INPUT` names, and its output goes to the
//! server's own streams.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::{NamedTempFile, TempPath};

use super::{Cost, Ended, Ending, Group, Host, InputFile, Job, Meter, Outputs, Run, TICK};

/// A pool of servers for one program. It grows to as many as are in use at once.
pub(in crate::program) struct Servers<'a> {
    host: &'a Host,
    command: Box<dyn Fn() -> io::Result<Command> + Send + Sync + 'a>,
    /// How many runs one makes before it is replaced, given how many the pool has made.
    lifetime: fn(u64) -> u64,
    runs: AtomicU64,
    idle: Mutex<Vec<Server<'a>>>,
}

struct Server<'a> {
    group: Group<'a>,
    socket: BufReader<UnixStream>,
    input: InputFile,
    _input_path: TempPath,
    outputs: Outputs,
    runs: u64,
}

/// Packs any arguments into one word of a request: a dash, then for each a comma and its bytes in
/// hexadecimal. So `["a", "bc"]` is `-,61,6263`.
pub(in crate::program) fn encoded(words: &[impl AsRef<OsStr>]) -> String {
    let bytes = |word: &OsStr| -> String {
        word.as_encoded_bytes().iter().map(|byte| format!("{byte:02x}")).collect()
    };
    words.iter().fold("-".to_owned(), |line, word| line + "," + &bytes(word.as_ref()))
}

impl<'a> Servers<'a> {
    pub fn new(
        host: &'a Host,
        command: impl Fn() -> io::Result<Command> + Send + Sync + 'a,
    ) -> Self {
        let (runs, idle) = Default::default();
        Self { host, command: Box::new(command), lifetime: |_| u64::MAX, runs, idle }
    }

    pub fn replaced_after(self, lifetime: fn(u64) -> u64) -> Self {
        Self { lifetime, ..self }
    }

    /// Ends the idle servers, so that the next run has a new one.
    pub fn renew(&self) {
        self.idle.lock().expect("no thread panics").clear();
    }

    /// Makes one run, by sending the line `request` to an idle server. `read` parses the reply, and
    /// is not called if the server dies or exceeds a limit first.
    pub fn ask(
        &self,
        request: &str,
        job: Job<'_>,
        read: impl FnOnce(&str) -> Option<Ended>,
    ) -> io::Result<Run> {
        let idle = self.idle.lock().expect("no thread panics").pop();
        let mut server = idle.map_or_else(|| self.start(), Ok)?;
        server.input.fill(job.input)?;
        let mut meter = Meter::new(server.group.pid(), job.limits);
        let reply = server.ask(request, job, &mut meter)?;
        let mut ended = match &reply {
            Ok(line) => read(line.trim_end()).ok_or(io::ErrorKind::InvalidData)?,
            Err(_) => Ended { status: server.group.end()?.status, cost: Cost::default() },
        };
        ended.cost.time += meter.asleep;
        server.group.end_descendants();
        let run = server.outputs.collect(job, ended, reply.as_ref().err().copied().flatten())?;
        let run = Run { ignored_input: server.input.is_unread(), ..run };
        server.runs += 1;
        let lifetime = (self.lifetime)(self.runs.fetch_add(1, Ordering::Relaxed));
        // A server that has exceeded the memory limit would report that peak for every later run.
        if reply.is_ok() && run.ending != Ending::MemoryLimit && server.runs < lifetime {
            self.idle.lock().expect("no thread panics").push(server);
        }
        Ok(run)
    }

    fn start(&self) -> io::Result<Server<'a>> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(TICK))?;
        let (input, input_path) = NamedTempFile::new_in(self.host.scratch())?.into_parts();
        let outputs = Outputs::new(self.host)?;
        let mut command = (self.command)()?;
        command.stdin(OwnedFd::from(theirs)).env("CROSSCHECK_INPUT", &input_path);
        outputs.connect(&mut command)?;
        Ok(Server {
            group: self.host.spawn(command)?,
            socket: BufReader::new(ours),
            input: InputFile::holding(input, b"")?,
            _input_path: input_path,
            outputs,
            runs: 0,
        })
    }
}

impl Server<'_> {
    /// The reply, or else `Err(Some(limit))` if the run exceeded a limit, or `Err(None)` if the
    /// server died.
    fn ask(
        &mut self,
        request: &str,
        job: Job<'_>,
        meter: &mut Meter,
    ) -> io::Result<Result<String, Option<Ending>>> {
        use io::ErrorKind::{TimedOut, WouldBlock};
        let mut reply = Vec::new();
        if self.socket.get_mut().write_all(request.as_bytes()).is_err() {
            return Ok(Err(None));
        }
        loop {
            match self.socket.read_until(b'\n', &mut reply) {
                Ok(_) if reply.ends_with(b"\n") => break,
                Err(error) if matches!(error.kind(), WouldBlock | TimedOut) => {}
                _ => return Ok(Err(None)),
            }
            self.group.heed_interrupt()?;
            let flooded = self.outputs.is_flooded(job).then_some(Ending::OutputLimit);
            if let Some(ending) = flooded.or_else(|| meter.exceeded()) {
                return Ok(Err(Some(ending)));
            }
        }
        String::from_utf8(reply).map(Ok).map_err(io::Error::other)
    }
}
