//! A command line that a shell can run as it is printed.

use crate::text::printable;
use std::ffi::{OsStr, OsString};
use std::{env, fs};

/// `NAME=value` for each of the environment `variables` that is set, then this program, then
/// `words`.
pub(super) fn command_line<'a>(
    variables: impl IntoIterator<Item = &'a str>,
    words: impl IntoIterator<Item = OsString>,
) -> String {
    let settings =
        variables.into_iter().filter_map(|it| Some(format!("{it}={}", quoted(&env::var_os(it)?))));
    let words = std::iter::once(own_name()).chain(words).map(|word| quoted(&word));
    settings.chain(words).collect::<Vec<_>>().join(" ")
}

/// `crosscheck` if `PATH` finds this very executable, or else the name that it was started by.
fn own_name() -> OsString {
    let real = |path| fs::canonicalize(path).ok();
    let found = which::which("crosscheck").ok().and_then(real);
    let is_installed = found.is_some() && found == env::current_exe().ok().and_then(real);
    env::args_os().next().filter(|_| !is_installed).unwrap_or_else(|| "crosscheck".into())
}

fn quoted(word: &OsStr) -> String {
    match word.to_str().filter(|text| printable(text) == *text).map(shlex::try_quote) {
        Some(Ok(quoted)) => quoted.into_owned(),
        // A report cannot show these bytes, so the shell has to make them.
        _ => {
            let escape = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"./_".contains(&byte) {
                true => char::from(byte).to_string(),
                false => format!("\\{byte:03o}"),
            };
            let escaped: String = word.as_encoded_bytes().iter().map(escape).collect();
            format!("\"$(printf '{escaped}')\"")
        }
    }
}
