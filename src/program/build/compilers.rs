//! Languages that compile to one executable, with the flags that judges commonly use.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Build, BuildError, Program, sources, words_of};

const EXECUTABLE: &str = "program";

pub(super) struct Compiler {
    variable: &'static str,
    defaults: &'static [&'static str],
    flags: &'static [&'static str],
    /// The variables whose words follow `flags`, and so overrule them.
    flag_variables: &'static [&'static str],
    /// Tried first, since a static program starts much sooner.
    static_flags: &'static [&'static str],
    libraries: &'static [&'static str],
    /// The files that a line of source may pull in, given the file that it is in.
    includes: fn(&str, &Path, &[OsString]) -> Vec<PathBuf>,
}

pub(super) const C: Compiler = Compiler {
    variable: "CC",
    defaults: &["gcc", "cc", "clang"],
    flags: &["-O2", "-DONLINE_JUDGE"],
    flag_variables: &["CPPFLAGS", "CFLAGS", "LDFLAGS"],
    static_flags: &["-static"],
    libraries: &["-lm"],
    includes: sources::headers,
};

pub(super) const CPP: Compiler = Compiler {
    variable: "CXX",
    defaults: &["g++", "c++", "clang++"],
    flags: &["-O2", "-std=gnu++2a", "-DONLINE_JUDGE"],
    flag_variables: &["CPPFLAGS", "CXXFLAGS", "LDFLAGS"],
    ..C
};

pub(super) const RUST: Compiler = Compiler {
    variable: "RUSTC",
    defaults: &["rustc"],
    flags: &["-Copt-level=3", "--edition=2021", "--crate-name=main"],
    flag_variables: &["RUSTFLAGS"],
    static_flags: &["-Ctarget-feature=+crt-static"],
    libraries: &[],
    includes: sources::modules,
};

impl Build<'_> {
    pub(super) fn compile(&self, compiler: &Compiler) -> Result<Program, BuildError> {
        let mut tool = self.tool(compiler.variable, compiler.defaults)?;
        let mut own_flags = Vec::new();
        for variable in compiler.flag_variables {
            own_flags.extend(words_of(variable)?);
        }
        // rustc refuses a second edition, where a C compiler lets the last flag win.
        let sets_edition =
            own_flags.iter().any(|it| it.as_encoded_bytes().starts_with(b"--edition"));
        let flags =
            compiler.flags.iter().filter(|flag| !(sets_edition && flag.starts_with("--edition")));
        tool.arguments.extend(flags.map(OsString::from));

        let includes = |line: &str, file: &Path| (compiler.includes)(line, file, &own_flags);
        let contents = sources::with_includes(self.path, self.read()?, includes);
        let folder = self.cached(&tool, &own_flags, &contents, |folder| {
            let compile = |linking: &[&str]| {
                let mut command = tool.command();
                command
                    .args(linking)
                    .arg(self.argument())
                    .args(&own_flags)
                    .args(compiler.libraries);
                self.run_tool(command.arg("-o").arg(folder.join(EXECUTABLE)))
            };
            compile(compiler.static_flags).or_else(|_| compile(&[])).map(drop)
        })?;
        Ok(self.native(folder.join(EXECUTABLE)))
    }

    pub(super) fn go(&self) -> Result<Program, BuildError> {
        let (go, source) = (self.tool("GO", &["go"])?, self.read()?);
        let folder =
            self.cached(&go, &words_of("GOFLAGS")?, std::slice::from_ref(&source), |folder| {
                // Go reads meaning into a file's name, and into the folders above it.
                fs::write(folder.join("main.go"), &source).map_err(|error| self.io(error))?;
                let arguments = ["build", "-o", EXECUTABLE, "main.go"];
                self.run_tool(go.command().args(arguments).current_dir(folder)).map(drop)
            })?;
        Ok(self.native(folder.join(EXECUTABLE)))
    }
}
