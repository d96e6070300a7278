//! Tells which problem a saved input belongs to.
//!
//! Everyone calls their program `sol.cpp`, so one folder sees many problems. `NAME.origin` holds a
//! header, then a line for each *mark*: a fingerprint of something that defined the problem when the
//! input was saved. Two problems that share a mark are the same.

use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::program::Program;

const HEADER: &str = "crosscheck origin 1";

pub(in crate::program) struct Origin {
    marks: Vec<String>,
    /// A solution does not define its problem, but one that is unchanged is a hint.
    solution: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kinship {
    SameProblem,
    SameSolution,
    /// Nothing is the same.
    Unrelated,
    /// There is no `.origin` file.
    Unrecorded,
}

impl Origin {
    pub fn of(solution: &Program) -> Self {
        Self { marks: Vec::new(), solution: marks_of("solution", solution) }
    }

    pub fn add_program(&mut self, role: &str, program: &Program) {
        self.marks.extend(marks_of(role, program));
    }

    pub fn add(&mut self, kind: &str, content: &[u8]) {
        self.marks.push(mark(kind, content));
    }

    pub fn text(&self) -> String {
        format!("{HEADER}\n{}\n", [&self.marks[..], &self.solution].concat().join("\n"))
    }

    pub(super) fn kinship_with(&self, saved: &Path) -> Kinship {
        let Ok(text) = fs::read(saved.with_extension("origin")) else { return Kinship::Unrecorded };
        let text = String::from_utf8_lossy(&text);
        let has_any =
            |marks: &[String]| text.lines().any(|line| marks.iter().any(|it| it == line.trim()));
        match (has_any(&self.marks), has_any(&self.solution)) {
            (true, _) => Kinship::SameProblem,
            (false, true) => Kinship::SameSolution,
            (false, false) => Kinship::Unrelated,
        }
    }
}

/// One mark of its files as they are, and one of its code, which an edit to a comment leaves alone.
fn marks_of(role: &str, program: &Program) -> Vec<String> {
    let files = program.files.iter().flat_map(|file| fs::read(file).unwrap_or_default());
    let bytes =
        if program.files.is_empty() { program.name.clone().into() } else { files.collect() };
    let code = Some(program.bare_source().into_bytes()).filter(|code| !code.is_empty());
    let words = program.arguments_around(&[]);
    let words =
        Vec::from_iter(words.iter().flat_map(|word| [word.as_encoded_bytes(), b"\0"].concat()));
    let contents = [Some(bytes), code].into_iter().flatten();
    contents.map(|content: Vec<u8>| mark(role, &[content, words.clone()].concat())).collect()
}

fn mark(kind: &str, content: &[u8]) -> String {
    let hash: String =
        Sha256::digest(content)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{kind} {hash}")
}
