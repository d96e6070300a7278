//! A second build of a C or C++ source, rewritten and linked with code of ours.

use std::fs;
use std::path::{Path, PathBuf};

use super::compilers::{self, EXECUTABLE, Setup};
use super::{Build, BuildError, Builder, Language, Program};

/// Unoptimized and with frame pointers, since a draw's site comes from the call stack. `-w` silences
/// warnings about rewritten code.
const SOURCE_FLAGS: [&str; 3] = ["-O0", "-fno-omit-frame-pointer", "-w"];
const RUNTIME_FLAGS: [&str; 5] =
    ["-O2", "-std=gnu++17", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls", "-w"];

#[derive(Clone, Copy)]
pub(in crate::program) struct Shim {
    /// C++ that is linked in.
    pub runtime: &'static str,
    /// Takes the source once it is preprocessed. An error says why it is of no use.
    pub rewrite: fn(&[u8], Language) -> Result<Vec<u8>, String>,
}

impl Builder<'_> {
    /// `program` built again with `shim`. An error is one line that says why that cannot be done.
    pub fn with_shim(self, program: &Program, shim: Shim) -> Result<Program, String> {
        let compiler =
            compilers::of(program.language).filter(|_| program.language != Language::Rust);
        let compiler = compiler.ok_or("it is not a source in C or C++")?;
        let built = self.at(&program.files[0]).and_then(|build| {
            let [own, cpp] = [compiler, &compilers::CPP].map(|it| build.setup(it, None));
            build.shimmed(&own?, &cpp?, program, shim)
        });
        built.map(|executable| Program { executable, ..program.clone() }).map_err(|error| {
            match error {
                BuildError::Compile { output, .. } => {
                    let error =
                        output.lines().find(|line| line.contains("error")).unwrap_or(&output);
                    format!("it does not compile with Crosscheck's code in it ({error:.200})")
                }
                error => error.to_string(),
            }
        })
    }
}

impl Build<'_> {
    fn shimmed(
        &self,
        own: &Setup,
        cpp: &Setup,
        program: &Program,
        shim: Shim,
    ) -> Result<PathBuf, BuildError> {
        let io = |error| self.io(error);
        let drafts = self.builder.host.temporary_folder().map_err(io)?;
        let source =
            drafts.path().join(if program.language == Language::C { "a.i" } else { "a.ii" });
        let object = drafts.path().join("a.o");
        self.step(own, &["-E"], &[&self.argument()], &source)?;
        let text = (shim.rewrite)(&fs::read(&source).map_err(io)?, program.language);
        let text = text.map_err(BuildError::Unsuited)?;

        let mut key = own.key.clone();
        key.note((SOURCE_FLAGS, &cpp.tool, &cpp.user_flags, shim.runtime));
        key.note_bytes(&text);
        let folder = self.cached(Some(&key), |folder| {
            fs::write(&source, text).map_err(io)?;
            self.step(own, &[&SOURCE_FLAGS[..], &["-c"]].concat(), &[&source], &object)?;
            let runtime = self.runtime(cpp, shim.runtime)?;
            let link =
                |flags| self.step(cpp, flags, &[&object, &runtime], &folder.join(EXECUTABLE));
            link(&["-static"]).or_else(|_| link(&[]))
        })?;
        Ok(folder.join(EXECUTABLE))
    }

    /// It is compiled once for all programs.
    fn runtime(&self, cpp: &Setup, source: &str) -> Result<PathBuf, BuildError> {
        let mut key = cpp.key.clone();
        key.note((RUNTIME_FLAGS, source));
        let folder = self.cached(Some(&key), |folder| {
            let file = folder.join("shim.cpp");
            fs::write(&file, source).map_err(|error| self.io(error))?;
            self.step(
                cpp,
                &[&RUNTIME_FLAGS[..], &["-c"]].concat(),
                &[&file],
                &folder.join("shim.o"),
            )
        })?;
        Ok(folder.join("shim.o"))
    }

    /// Here our `flags` come last, and overrule the user's.
    fn step(
        &self,
        setup: &Setup,
        flags: &[&str],
        inputs: &[&Path],
        output: &Path,
    ) -> Result<(), BuildError> {
        let mut command = setup.tool.command();
        command.args(inputs).args(&setup.user_flags).args(flags).arg("-o").arg(output);
        self.run_tool(&mut command).map(drop)
    }
}
