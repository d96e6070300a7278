//! Languages that compile to one executable, with the flags that judges commonly use.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::cache::CacheKey;
use super::dependencies::linked_files;
use super::{Build, BuildError, Language, Program, Tool};

pub(super) const EXECUTABLE: &str = "program";
const SANITIZER: &str = "-fsanitize";
const EDITION: &str = "--edition";

pub(super) struct Compiler {
    language: Language,
    variable: &'static str,
    defaults: &'static [&'static str],
    flags: &'static str,
    /// The variables whose words follow `flags`, and so overrule them.
    flag_variables: &'static [&'static str],
    /// The other environment variables that affect a build, with spaces between them.
    variables: &'static str,
    /// What `--sanitize` adds.
    checks: &'static str,
    /// Tried first, since a static program starts much sooner.
    static_flag: &'static str,
    libraries: &'static [&'static str],
}

pub(super) const C: Compiler = Compiler {
    language: Language::C,
    variable: "CC",
    defaults: &["gcc", "cc", "clang"],
    flags: "-O2 -DONLINE_JUDGE",
    flag_variables: &["CPPFLAGS", "CFLAGS", "LDFLAGS"],
    variables: "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH \
        GCC_EXEC_PREFIX LD_RUN_PATH SDKROOT CCC_OVERRIDE_OPTIONS",
    checks: "-fsanitize=address,undefined -D_GLIBCXX_ASSERTIONS \
        -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE",
    static_flag: "-static",
    libraries: &["-lm"],
};

pub(super) const CPP: Compiler = Compiler {
    language: Language::Cpp,
    variable: "CXX",
    defaults: &["g++", "c++", "clang++"],
    flags: "-O2 -std=gnu++2a -DONLINE_JUDGE",
    flag_variables: &["CPPFLAGS", "CXXFLAGS", "LDFLAGS"],
    ..C
};

pub(super) const RUST: Compiler = Compiler {
    language: Language::Rust,
    variable: "RUSTC",
    defaults: &["rustc"],
    flags: "-Copt-level=3 --edition=2021 --crate-name=main",
    flag_variables: &["RUSTFLAGS"],
    variables: "RUSTC_BOOTSTRAP LIBRARY_PATH",
    checks: "-Coverflow-checks=on -Cdebug-assertions=on",
    static_flag: "-Ctarget-feature=+crt-static",
    libraries: &[],
};

pub(super) fn of(language: Language) -> Option<&'static Compiler> {
    [&C, &CPP, &RUST].into_iter().find(|compiler| compiler.language == language)
}

/// A compiler as the user's variables have set it up.
pub(super) struct Setup {
    /// The compiler, with Crosscheck's default flags.
    pub tool: Tool,
    /// The user's flags, from variables such as `CXXFLAGS`.
    pub user_flags: Vec<OsString>,
    /// The cache key, still without the source and its dependencies.
    pub key: CacheKey,
}

impl Build<'_> {
    /// `checks` are our flags for a build with run time checks. A plain build has none, and leaves
    /// out the user's sanitizers too.
    pub(super) fn setup(
        &self,
        compiler: &Compiler,
        checks: Option<&str>,
    ) -> Result<Setup, BuildError> {
        let mut tool = self.tool(compiler.variable, compiler.defaults)?;
        let mut key =
            self.key(&tool, &["--version"], &Vec::from_iter(compiler.variables.split(' ')))?;
        let mut user_flags = self.user_flags(compiler)?;
        for words in [&mut tool.arguments, &mut user_flags] {
            words.retain(|word| checks.is_some() || !starts_with(word, SANITIZER));
        }
        // rustc refuses a second edition, where a C compiler lets the last flag win.
        let has_edition =
            user_flags.iter().chain(&tool.arguments).any(|it| starts_with(it, EDITION));
        let flags =
            compiler.flags.split(' ').filter(|it| !(has_edition && it.starts_with(EDITION)));
        let checks = checks.unwrap_or_default().split_whitespace();
        tool.arguments.extend(flags.chain(checks).map(OsString::from));
        key.note((&tool, &user_flags));
        key.files.extend(linked_files(&user_flags));
        Ok(Setup { tool, user_flags, key })
    }

    fn user_flags(&self, compiler: &Compiler) -> Result<Vec<OsString>, BuildError> {
        let words = compiler.flag_variables.iter().map(|variable| self.words_of(variable));
        Ok(words.collect::<Result<Vec<_>, _>>()?.concat())
    }

    pub(super) fn compile(&self, compiler: &Compiler) -> Result<Program, BuildError> {
        let executable = self.executable(compiler, None, [compiler.static_flag, ""])?;
        Ok(self.native(compiler.language, &executable))
    }

    pub(super) fn compile_with_checks(
        &self,
        compiler: &Compiler,
        is_asked: bool,
    ) -> Result<Option<PathBuf>, BuildError> {
        let words =
            [self.words_of(compiler.variable).unwrap_or_default(), self.user_flags(compiler)?];
        let has_own = words.iter().flatten().any(|word| starts_with(word, SANITIZER));
        let (checks, tries) = match (compiler.language, is_asked) {
            (Language::Rust, true) => (compiler.checks, ["", ""]),
            // The optimizer would remove some of the faults, and blur the lines of the others. But
            // a C99 `inline` function, or a constant with no definition, links only with it, and
            // only without the checks that take its address.
            (_, true) => {
                (compiler.checks, ["-g -O0", "-g -fno-sanitize=null,alignment,object-size,vptr"])
            }
            (_, false) if has_own => ("", ["-g", "-g"]),
            (_, false) => return Ok(None),
        };
        self.executable(compiler, Some(checks), tries).map(Some)
    }

    /// `tries` are more flags: the second are for when the first do not build.
    fn executable(
        &self,
        compiler: &Compiler,
        checks: Option<&str>,
        tries: [&str; 2],
    ) -> Result<PathBuf, BuildError> {
        let Setup { tool, user_flags, mut key } = self.setup(compiler, checks)?;
        let after = [vec![self.argument().into()], user_flags].concat();
        let is_known = self.add_dependencies(&mut key, &tool, compiler.language, &after)?;
        key.note(tries);
        let folder = self.cached(is_known.then_some(&key), |folder| {
            let compile = |flags: &str| {
                let mut command = tool.command();
                command.args(flags.split_whitespace()).args(&after).args(compiler.libraries);
                self.run_tool(command.arg("-o").arg(folder.join(EXECUTABLE))).map(drop)
            };
            compile(tries[0]).or_else(|_| compile(tries[1]))
        })?;
        Ok(folder.join(EXECUTABLE))
    }

    pub(super) fn go(&self) -> Result<Program, BuildError> {
        let (go, source) = (self.tool("GO", &["go"])?, self.read()?);
        let settings = "env GOVERSION GOROOT GOFLAGS GOOS GOARCH GOAMD64 GOEXPERIMENT CGO_ENABLED";
        let mut key = self.key(&go, &Vec::from_iter(settings.split(' ')), &["GOPATH"])?;
        key.note((self.words_of("GOFLAGS")?, &source));
        let folder = self.cached(Some(&key), |folder: &Path| {
            // Builds a copy, since Go gives meaning to names such as `a_test.go`, and to a `go.mod`
            // in a folder above.
            fs::write(folder.join("main.go"), &source).map_err(|error| self.io(error))?;
            let arguments = ["build", "-o", EXECUTABLE, "main.go"];
            self.run_tool(go.command().args(arguments).current_dir(folder)).map(drop)
        })?;
        Ok(self.native(Language::Go, &folder.join(EXECUTABLE)))
    }
}

fn starts_with(word: &OsString, start: &str) -> bool {
    word.as_encoded_bytes().starts_with(start.as_bytes())
}
