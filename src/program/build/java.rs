//! Java, whatever the file and its classes are called.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs};

use cafebabe::{MethodAccessFlags, MethodInfo};
use walkdir::WalkDir;

use super::{Build, BuildError, Language, Program};
use crate::program::source::{Part, parts};

/// String concatenation is compiled inline, since its default, `invokedynamic`, takes longer to set
/// up than a typical run takes.
const COMPILER_FLAGS: &str = "-J-XX:-UsePerfData -encoding UTF-8 -XDstringConcat=inline -d .";
/// English and UTF-8 as on a judge, whatever the locale. `UsePerfData` is off because it makes a
/// temporary file that a killed process leaves behind.
const OPTIONS: &str = "-XX:+UseSerialGC -XX:-UsePerfData -DONLINE_JUDGE=true -Duser.language=en \
    -Duser.country=US -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8";

impl Build<'_> {
    pub(super) fn java(&self) -> Result<Program, BuildError> {
        let (javac, java) = (self.tool("JAVAC", &["javac"])?, self.tool("JAVA", &["java"])?);
        let (flags, source) = (self.words_of("JAVACFLAGS")?, self.read()?);
        let public = public_type(&String::from_utf8_lossy(&source));
        let variables = ["JAVA_HOME", "JDK_JAVAC_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"];
        let mut key = self.key(&javac, &["-J-XX:-UsePerfData", "-version"], &variables)?;
        key.note((COMPILER_FLAGS, &flags, &source));
        // javac does not list what it read from a class path or a source path, so such a build is
        // not cached.
        let is_path = |flag: &OsString| flag == "-cp" || flag.to_string_lossy().contains("path");
        let is_alone = env::var_os("CLASSPATH").is_none() && !flags.iter().any(is_path);
        let folder = self.cached(is_alone.then_some(&key), |folder| {
            // javac wants a file named after its public class.
            let file = format!("{}.java", public.as_deref().unwrap_or("Main"));
            let text = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&source);
            fs::write(folder.join(&file), text).map_err(|error| self.io(error))?;
            let mut command = javac.command();
            command.args(COMPILER_FLAGS.split(' ')).args(&flags).arg(file);
            self.run_tool(command.env("LC_ALL", "C.UTF-8").current_dir(folder)).map(drop)
        })?;

        let entry = self.entry(&folder, public.as_deref())?;
        let sizes = [
            format!("-Xmx{}m", (self.builder.memory >> 20).max(16)),
            format!("-Xss{}m", self.builder.host.stack >> 20),
        ];
        let options = OPTIONS.split(' ').map(OsString::from).chain(sizes.map(OsString::from));
        let program = ["-cp".into(), folder.into(), entry.into()];
        Ok(self.interpreted(Language::Java, java, options.chain(program)))
    }

    /// The class to start. Of several with a `main`, that is the public one, or else the one named
    /// after the file, `Main` or `Solution`.
    fn entry(&self, folder: &Path, public: Option<&str>) -> Result<String, BuildError> {
        let mut classes = classes_with(folder, is_usual_main);
        if classes.is_empty() {
            // Since Java 25 it need not be static, or take arguments.
            classes =
                classes_with(folder, |it| it.name == "main" && it.descriptor.parameters.len() < 2);
        }
        let stem = self.path.file_stem().and_then(|it| it.to_str());
        let named = [public, stem, Some("Main"), Some("Solution")].into_iter().flatten();
        let class_named = |name| classes.iter().find(|it| it.rsplit('.').next() == Some(name));
        let output = match (named.filter_map(class_named).next(), &classes[..]) {
            (Some(class), _) | (None, [class]) => return Ok(class.clone()),
            (None, []) => "no class has a main method".to_owned(),
            _ => format!("{} each have a main method. Make one public", classes.join(" and ")),
        };
        Err(BuildError::Compile { path: self.path.to_owned(), output })
    }
}

fn is_usual_main(method: &MethodInfo<'_>) -> bool {
    method.name == "main"
        && method.access_flags.contains(MethodAccessFlags::PUBLIC | MethodAccessFlags::STATIC)
        && method.descriptor.to_string() == "([Ljava/lang/String;)V"
}

/// The qualified names of the compiled classes that have such a method.
fn classes_with(folder: &Path, is_wanted: fn(&MethodInfo<'_>) -> bool) -> Vec<String> {
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let names = files.filter_map(|file| {
        let bytes = fs::read(file.path()).ok()?;
        let class = cafebabe::parse_class(&bytes).ok()?;
        class.methods.iter().any(is_wanted).then(|| class.this_class.replace('/', "."))
    });
    names.collect()
}

/// The name of the public class, interface, enum or record at the top level.
fn public_type(source: &str) -> Option<String> {
    let (mut top_level, mut depth) = (String::new(), 0);
    for (part, text) in parts(source, Language::Java) {
        let character = text.chars().next().filter(|_| part == Part::Code).unwrap_or(' ');
        depth += i32::from(character == '{') - i32::from(character == '}');
        let is_word = character.is_alphanumeric() || matches!(character, '_' | '$');
        top_level.push(if depth == 0 && is_word { character } else { ' ' });
    }
    let words = top_level.split_whitespace().skip_while(|&word| word != "public");
    words
        .skip_while(|word| !["class", "interface", "enum", "record"].contains(word))
        .nth(1)
        .map(Into::into)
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
