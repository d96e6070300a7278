//! Java, whatever the file and its classes are called.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Build, BuildError, Program, words_of};

/// The virtual machine's own memory, beside the heap.
const OVERHEAD: u64 = 256 << 20;

impl Build<'_> {
    pub(super) fn java(&self) -> Result<Program, BuildError> {
        let (javac, java) = (self.tool("JAVAC", &["javac"])?, self.tool("JAVA", &["java"])?);
        let (flags, source) = (words_of("JAVACFLAGS")?, self.read()?);
        let name =
            public_type(&String::from_utf8_lossy(&source)).unwrap_or_else(|| "Main".to_owned());
        let folder = self.cached(&javac, &flags, std::slice::from_ref(&source), |folder| {
            // javac wants a file named after its public class.
            let file = format!("{name}.java");
            let text = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&source);
            fs::write(folder.join(&file), text).map_err(|error| self.io(error))?;
            let fixed = ["-J-XX:-UsePerfData", "-encoding", "UTF-8", "-d", "."];
            self.run_tool(javac.command().args(fixed).args(&flags).arg(file).current_dir(folder))
                .map(drop)
        })?;

        let mut entries = classes_with_main(&folder, "");
        entries.sort_by_key(|class| (class.rsplit('.').next() != Some(&name), class.clone()));
        let output = "no class has a main method".to_owned();
        let entry =
            entries.first().ok_or(BuildError::Compile { path: self.path.to_owned(), output })?;
        let options = [
            format!("-Xmx{}m", (self.memory >> 20).max(16)),
            format!("-Xss{}m", self.host.stack >> 20),
            "-XX:+UseSerialGC".to_owned(),
            // Performance data is a temporary file that a killed process leaves behind.
            "-XX:-UsePerfData".to_owned(),
            "-DONLINE_JUDGE=true".to_owned(),
            "-cp".to_owned(),
        ];
        let arguments =
            options.into_iter().map(OsString::from).chain([folder.into(), entry.into()]);
        Ok(self.interpreted(java, arguments, OVERHEAD))
    }
}

/// The qualified names of the compiled classes that have `main` among their constants.
fn classes_with_main(folder: &Path, package: &str) -> Vec<String> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let classes = |path: PathBuf| {
        let name = format!("{package}{}", path.file_stem().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            return classes_with_main(&path, &format!("{name}."));
        }
        let has_main = |bytes: Vec<u8>| bytes.windows(7).any(|it| it == b"\x01\x00\x04main");
        Vec::from_iter(fs::read(&path).is_ok_and(has_main).then_some(name))
    };
    paths.flat_map(classes).collect()
}

/// The name of the public class, interface, enum or record at the top level.
fn public_type(source: &str) -> Option<String> {
    let (mut top_level, mut depth) = (String::new(), 0);
    let mut rest = source;
    while let Some(character) = rest.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = skipped.into_iter().find(|(open, _)| rest.starts_with(open)) {
            rest = after(&rest[open.len()..], close, !open.starts_with('/'));
            top_level.push(' ');
            continue;
        }
        depth += i32::from(character == '{') - i32::from(character == '}');
        let is_word = character.is_alphanumeric() || matches!(character, '_' | '$');
        top_level.push(if depth == 0 && is_word { character } else { ' ' });
        rest = &rest[character.len_utf8()..];
    }
    let words = top_level.split_whitespace().skip_while(|&word| word != "public");
    words
        .skip_while(|word| !["class", "interface", "enum", "record"].contains(word))
        .nth(1)
        .map(Into::into)
}

/// What follows the first `close` in `text`.
fn after<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut characters = text.chars();
    loop {
        if let Some(rest) = characters.as_str().strip_prefix(close) {
            return rest;
        }
        match characters.next() {
            Some('\\') if has_escapes => drop(characters.next()),
            Some(_) => {}
            None => return "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::public_type;

    #[test]
    fn the_public_class_is_found_past_comments_strings_and_inner_classes() {
        let source = r#"// public class A
            /* public class B */ class C { public class D {} char c = '}'; String s = "\"}"; }
            public final class Übung<T> {}"#;
        assert_eq!(public_type(source).as_deref(), Some("Übung"));
        assert_eq!(public_type("class A { public static class B {} }"), None);
    }
}
