//! Languages that compile to one executable, with the flags that judges commonly use.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::cache::CacheKey;
use super::dependencies::linked_files;
use super::{Build, BuildError, Language, Program, Tool};

pub(super) const EXECUTABLE: &str = "program";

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
    // The optimizer would remove some of the faults, and blur the lines of the others.
    checks: "-O0 -fsanitize=address,undefined -D_GLIBCXX_ASSERTIONS \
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

/// A compiler as the user's variables have set it up.
pub(super) struct Setup {
    /// The compiler, with Crosscheck's default flags.
    pub tool: Tool,
    /// The user's flags, from variables such as `CXXFLAGS`.
    pub user_flags: Vec<OsString>,
    /// The cache key, still without the source and its dependencies.
    pub key: CacheKey,
    is_sanitized: bool,
}

impl Build<'_> {
    pub(super) fn setup(&self, compiler: &Compiler) -> Result<Setup, BuildError> {
        let mut tool = self.tool(compiler.variable, compiler.defaults)?;
        let mut key =
            self.key(&tool, &["--version"], &Vec::from_iter(compiler.variables.split(' ')))?;
        let mut user_flags = Vec::new();
        for variable in compiler.flag_variables {
            user_flags.extend(self.words_of(variable)?);
        }
        let user_gives = |start: &str| {
            let mut words = user_flags.iter().chain(&tool.arguments);
            words.any(|it| it.as_encoded_bytes().starts_with(start.as_bytes()))
        };
        // rustc refuses a second edition, where a C compiler lets the last flag win.
        let mut flags: Vec<&str> = compiler.flags.split(' ').collect();
        flags.retain(|flag| !(flag.starts_with("--edition") && user_gives("--edition")));
        flags.extend(compiler.checks.split(' ').filter(|_| self.builder.sanitize));
        let is_sanitized = self.builder.sanitize || user_gives("-fsanitize=");
        flags.extend((is_sanitized && compiler.language != Language::Rust).then_some("-g"));
        tool.arguments.extend(flags.into_iter().map(OsString::from));
        key.note((&tool, &user_flags));
        key.files.extend(linked_files(&user_flags));
        Ok(Setup { tool, user_flags, key, is_sanitized })
    }

    pub(super) fn compile(&self, compiler: &Compiler) -> Result<Program, BuildError> {
        let Setup { tool, user_flags, mut key, is_sanitized } = self.setup(compiler)?;
        let after = [vec![self.argument().into()], user_flags].concat();
        let is_known = self.add_dependencies(&mut key, &tool, compiler.language, &after)?;
        let folder = self.cached(is_known.then_some(&key), |folder| {
            let compile = |linking: Option<&str>| {
                let mut command = tool.command();
                command.args(linking).args(&after).args(compiler.libraries);
                self.run_tool(command.arg("-o").arg(folder.join(EXECUTABLE))).map(drop)
            };
            match is_sanitized {
                true => compile(None),
                false => compile(Some(compiler.static_flag)).or_else(|_| compile(None)),
            }
        })?;
        Ok(Program { is_sanitized, ..self.native(compiler.language, &folder.join(EXECUTABLE)) })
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
