//! Turns the file that a user names into something that runs.

mod cache;
mod compilers;
mod java;
mod sources;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use super::process::{self, Host, Limits, Program, Python, escaped};
use crate::harness::store::read_input;

const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory: 8 << 30, output: 1 << 20 };
const SHOWN_COMPILER_LINES: usize = 60;
/// Checks a script's syntax, and prints whether the interpreter is recent and where it really is. What is on the path may
/// be a shim that takes longer to start than Python does.
const PYTHON_PROBE: &str = "import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.write('%d%s' % (sys.version_info >= (3, 9), sys.executable))";

#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
    #[error(
        "{}: not an executable, and its extension is none of .c, .cpp, .rs, .py, .java, .go and .js",
        .0.display()
    )]
    UnknownKind(PathBuf),
    #[error("{}: this needs `{tool}`, which was not found. Install it, or set {variable}", path.display())]
    MissingTool { path: PathBuf, tool: String, variable: &'static str },
    #[error("{0} is not valid: it has an unclosed quote, or is not UTF-8")]
    BadVariable(&'static str),
    #[error("{} does not compile:\n{output}", path.display())]
    Compile { path: PathBuf, output: String },
}

pub(crate) struct Builder<'a> {
    pub host: &'a Host,
    /// The heap that a runtime with a garbage collector is given.
    pub memory: u64,
}

/// One file on its way to being a program.
struct Build<'a> {
    host: &'a Host,
    memory: u64,
    path: &'a Path,
    absolute: PathBuf,
}

/// A compiler or interpreter, and the words that always follow it.
#[derive(Debug, Clone)]
struct Tool {
    executable: PathBuf,
    arguments: Vec<OsString>,
}

impl Builder<'_> {
    pub fn build(&self, path: &Path) -> Result<Program, BuildError> {
        let io_error = |error| BuildError::Io { path: path.to_owned(), error };
        let metadata = fs::metadata(path).map_err(io_error)?;
        if !metadata.is_file() {
            return Err(io_error(io::Error::other("not a file")));
        }
        let absolute = path::absolute(path).map_err(io_error)?;
        let build = Build { host: self.host, memory: self.memory, path, absolute };
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        match if extension == "C" { "cpp" } else { &extension }.to_ascii_lowercase().as_str() {
            "c" => build.compile(&compilers::C),
            "cpp" | "cc" | "cxx" | "c++" => build.compile(&compilers::CPP),
            "rs" => build.compile(&compilers::RUST),
            "go" => build.go(),
            "java" => build.java(),
            "py" => build.python(),
            "js" | "mjs" | "cjs" => build.javascript(),
            _ if metadata.permissions().mode() & 0o111 != 0 => {
                Ok(build.native(build.absolute.clone()))
            }
            _ => Err(BuildError::UnknownKind(path.to_owned())),
        }
    }
}

impl Build<'_> {
    fn python(&self) -> Result<Program, BuildError> {
        let mut python = self.tool("PYTHON", &["python3", "python"])?;
        let found =
            self.run_tool(python.command().args(["-c", PYTHON_PROBE]).arg(self.argument()))?;
        let age = if found.starts_with(b"1") { Python::Recent } else { Python::Old };
        let real = PathBuf::from(OsString::from_vec(found.into_iter().skip(1).collect()));
        if real.is_file() && python.arguments.is_empty() {
            python.executable = real;
        }
        // Without -B, a helper module would leave a cache folder beside the script.
        let program = self.interpreted(python, ["-B".into(), self.absolute.clone().into()], 0);
        Ok(Program { python: Some(age), ..program })
    }

    fn javascript(&self) -> Result<Program, BuildError> {
        let node = self.tool("NODE", &["node", "nodejs"])?;
        self.run_tool(node.command().arg("--check").arg(&self.absolute))?;
        let arguments = [
            format!("--stack-size={}", self.host.stack / 1024 / 4 * 3).into(),
            format!("--max-old-space-size={}", (self.memory >> 20).max(16)).into(),
            self.absolute.clone().into(),
        ];
        Ok(self.interpreted(node, arguments, 128 << 20))
    }

    fn native(&self, executable: PathBuf) -> Program {
        self.interpreted(Tool { executable, arguments: Vec::new() }, [], 0)
    }

    fn interpreted(
        &self,
        tool: Tool,
        more: impl IntoIterator<Item = OsString>,
        overhead: u64,
    ) -> Program {
        let arguments = tool.arguments.into_iter().chain(more).collect();
        Program {
            source: self.path.to_owned(),
            executable: tool.executable,
            arguments,
            overhead,
            python: None,
            later_arguments: Vec::new(),
        }
    }

    /// What `variable` names, or else the first of `defaults` that is installed.
    fn tool(&self, variable: &'static str, defaults: &[&str]) -> Result<Tool, BuildError> {
        let whole = env::var_os(variable).filter(|whole| Path::new(whole).is_file());
        let mut arguments = whole.map_or_else(|| words_of(variable), |whole| Ok(vec![whole]))?;
        let names = match arguments.is_empty() {
            true => defaults.iter().map(OsString::from).collect(),
            false => vec![arguments.remove(0)],
        };
        match names.iter().find_map(|name| path::absolute(which::which(name).ok()?).ok()) {
            Some(executable) => Ok(Tool { executable, arguments }),
            None => {
                let tool = names[0].to_string_lossy().into_owned();
                Err(BuildError::MissingTool { path: self.path.to_owned(), tool, variable })
            }
        }
    }

    /// Returns what the tool printed.
    fn run_tool(&self, command: &mut Command) -> Result<Vec<u8>, BuildError> {
        // An interrupted compiler cannot tidy up after itself.
        command.env("TMPDIR", self.host.scratch());
        let command = std::mem::replace(command, Command::new(""));
        let run = process::run(self.host, command, b"", COMPILER_LIMITS)
            .map_err(|error| self.io(error))?;
        if run.exit_code() == Some(0) {
            return Ok(run.stdout);
        }
        let printed = escaped(&[run.stdout, run.stderr].concat());
        let mut lines: Vec<String> =
            printed.lines().take(SHOWN_COMPILER_LINES).map(Into::into).collect();
        if lines.is_empty()
            || matches!(run.ending, process::Ending::TimeLimit | process::Ending::MemoryLimit)
        {
            lines.push(format!("the compiler {}", run.ending));
        }
        Err(BuildError::Compile { path: self.path.to_owned(), output: lines.join("\n") })
    }

    /// The path in a form that no tool takes for an option.
    fn argument(&self) -> PathBuf {
        Path::new(".").join(self.path)
    }

    fn read(&self) -> Result<Vec<u8>, BuildError> {
        read_input(self.path).map_err(|error| self.io(error))
    }

    fn io(&self, error: io::Error) -> BuildError {
        BuildError::Io { path: self.path.to_owned(), error }
    }
}

impl Tool {
    fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments);
        command
    }
}

/// A variable split as a shell would split it, though nothing in it is expanded.
fn words_of(variable: &'static str) -> Result<Vec<OsString>, BuildError> {
    let text = env::var_os(variable).unwrap_or_default();
    let words = text.to_str().and_then(shlex::split).ok_or(BuildError::BadVariable(variable))?;
    Ok(words.into_iter().map(OsString::from).collect())
}
