//! Turns the file or the command that a user names into something that runs.

mod cache;
mod compilers;
mod dependencies;
mod java;
mod shimmed;
mod tools;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

pub(super) use shimmed::Shim;
use tools::Tool;

use super::environment::as_on_a_judge;
use super::{Host, Language, Program};
use crate::harness::Fault;
use crate::harness::store::read_input;

/// Checks a script's syntax. Prints 1 if Python is 3.9 or later and 0 if not, then the
/// interpreter's real path. What is on `PATH` may be a wrapper that takes longer to start than
/// Python does.
const PYTHON_PROBE: &str = "import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.write('%d%s' % (sys.version_info >= (3, 9), sys.executable))";

/// The extensions of what a command gives to an interpreter.
const SCRIPTS: [&str; 9] = ["py", "js", "sh", "rb", "pl", "php", "lua", "jar", "java"];

#[derive(Debug, thiserror::Error)]
pub(super) enum BuildError {
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
    #[error(
        "{}: not an executable, and its extension is none of .c, .cpp, .rs, .py, .java, .go and .js",
        .0.display()
    )]
    UnknownKind(PathBuf),
    #[error("{}: No such file, and `{first}` is no command on the path", whole.display())]
    NotFound { whole: PathBuf, first: String },
    #[error("{}: this needs `{tool}`, which was not found. Install it, or set {variable}", path.display())]
    MissingTool { path: PathBuf, tool: String, variable: &'static str },
    #[error("{0} is not valid: it has an unclosed quote, or is not UTF-8")]
    BadVariable(&'static str),
    #[error("{} does not compile:\n{output}", path.display())]
    Compile { path: PathBuf, output: String },
    #[error("{0}")]
    Unsuited(String),
}

impl From<BuildError> for Fault {
    fn from(error: BuildError) -> Self {
        Self::new(error.to_string())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Builder<'a> {
    pub host: &'a Host,
    /// The heap that a runtime with a garbage collector is given.
    pub memory: u64,
    /// Collects the names of the environment variables that builds have read, for the command that
    /// reproduces a failure.
    pub variables: &'a Mutex<BTreeSet<&'static str>>,
}

/// One file on its way to being a program.
struct Build<'a> {
    builder: Builder<'a>,
    path: &'a Path,
    absolute: PathBuf,
}

impl<'a> Builder<'a> {
    /// `given` is a file, or else a command.
    pub fn build(self, given: &'a Path) -> Result<Program, BuildError> {
        let words = given.to_str().filter(|_| !given.exists()).and_then(shlex::split);
        let Some((first, rest)) = words.as_ref().and_then(|words| words.split_first()) else {
            return self.at(given)?.file();
        };
        let script = rest.first().map(Path::new).filter(|it| is_python_script(first, it));
        let (program, rest) = match (which::which(first), script) {
            (Ok(python), Some(script)) => {
                let python = Tool { executable: self.at(&python)?.absolute, arguments: Vec::new() };
                (self.at(script)?.python(python)?, &rest[1..])
            }
            _ if Path::new(first).is_file() => (self.at(Path::new(first))?.file()?, rest),
            (Ok(found), _) => {
                // Its interpreter would fail with a status that looks like a verdict.
                if let Some(script) =
                    rest.iter().find(|it| !it.starts_with('-')).filter(|it| is_missing_script(it))
                {
                    return Err(BuildError::Io {
                        path: script.into(),
                        error: io::Error::other("No such file"),
                    });
                }
                let build = self.at(&found)?;
                let files = rest.iter().map(PathBuf::from).filter(|it| it.is_file()).collect();
                (Program { files, ..build.native(Language::Command, &build.absolute) }, rest)
            }
            _ => return Err(BuildError::NotFound { whole: given.into(), first: first.clone() }),
        };
        let earlier_arguments = rest.iter().map(OsString::from).collect();
        Ok(Program { name: given.display().to_string(), earlier_arguments, ..program })
    }

    /// `program` with a second build that has run time checks, if `--sanitize` `is_asked` or the
    /// user's own flags have sanitizers.
    pub fn sanitized(self, program: Program, is_asked: bool) -> Result<Program, BuildError> {
        let Some(compiler) = compilers::of(program.language) else { return Ok(program) };
        let sanitized = self.at(&program.files[0])?.compile_with_checks(compiler, is_asked)?;
        Ok(Program { sanitized, ..program })
    }

    fn at<'b>(self, path: &'b Path) -> Result<Build<'b>, BuildError>
    where
        'a: 'b,
    {
        let absolute =
            path::absolute(path).map_err(|error| BuildError::Io { path: path.into(), error })?;
        Ok(Build { builder: self, path, absolute })
    }
}

fn is_python_script(interpreter: &str, script: &Path) -> bool {
    let name = interpreter.rsplit('/').next().unwrap_or_default();
    ["python", "pypy"].contains(&name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'))
        && script.extension().is_some_and(|it| it == "py")
        && script.is_file()
}

fn is_missing_script(word: &str) -> bool {
    let extension = word.rsplit_once('.').map(|(_, extension)| extension);
    extension.is_some_and(|it| SCRIPTS.contains(&it))
        && !word.contains(' ')
        && !Path::new(word).exists()
}

impl Build<'_> {
    fn file(&self) -> Result<Program, BuildError> {
        let metadata = fs::metadata(self.path).map_err(|error| self.io(error))?;
        if !metadata.is_file() {
            return Err(self.io(io::Error::other("not a file")));
        }
        let extension = self.path.extension().unwrap_or_default().to_string_lossy();
        match if extension == "C" { "cpp" } else { &extension }.to_ascii_lowercase().as_str() {
            "c" => self.compile(&compilers::C),
            "cpp" | "cc" | "cxx" | "c++" => self.compile(&compilers::CPP),
            "rs" => self.compile(&compilers::RUST),
            "go" => self.go(),
            "java" => self.java(),
            "py" => self.python(self.tool("PYTHON", &["python3", "python"])?),
            "js" | "mjs" | "cjs" => self.javascript(),
            _ if metadata.permissions().mode() & 0o111 != 0 => {
                Ok(self.native(Language::Executable, &self.absolute))
            }
            _ => Err(BuildError::UnknownKind(self.path.to_owned())),
        }
    }

    fn python(&self, mut python: Tool) -> Result<Program, BuildError> {
        let found = self.run_tool(
            as_on_a_judge(&mut python.command()).args(["-c", PYTHON_PROBE]).arg(self.argument()),
        )?;
        let language = if found.starts_with(b"1") { Language::Python } else { Language::OldPython };
        let real = PathBuf::from(OsString::from_vec(found.into_iter().skip(1).collect()));
        if real.is_file() && python.arguments.is_empty() {
            python.executable = real;
        }
        // Without -B, a helper module would leave a cache folder beside the script.
        Ok(self.interpreted(language, python, ["-B".into(), self.absolute.clone().into()]))
    }

    fn javascript(&self) -> Result<Program, BuildError> {
        let node = self.tool("NODE", &["node", "nodejs"])?;
        self.run_tool(as_on_a_judge(&mut node.command()).arg("--check").arg(&self.absolute))?;
        let options = [
            format!("--stack-size={}", self.builder.host.stack / 1024 / 4 * 3).into(),
            format!("--max-old-space-size={}", (self.builder.memory >> 20).max(16)).into(),
            self.absolute.clone().into(),
        ];
        Ok(self.interpreted(Language::JavaScript, node, options))
    }

    fn native(&self, language: Language, executable: &Path) -> Program {
        self.interpreted(language, Tool { executable: executable.into(), arguments: vec![] }, [])
    }

    fn interpreted(
        &self,
        language: Language,
        tool: Tool,
        options: impl IntoIterator<Item = OsString>,
    ) -> Program {
        Program {
            name: self.path.display().to_string(),
            files: vec![self.path.to_owned()],
            language,
            executable: tool.executable,
            options: tool.arguments.into_iter().chain(options).collect(),
            earlier_arguments: Vec::new(),
            later_arguments: Vec::new(),
            sanitized: None,
            may_vary: false,
        }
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
