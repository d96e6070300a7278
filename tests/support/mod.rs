//! What several test programs share.

/// Compares `text` with `snapshots/<name>.snap`.
#[track_caller]
pub fn snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.add_filter(r" in \d+\.\d s\b", " in [time]");
    settings.add_filter(r" +\d+\.\d{3} s,? +<?[\d.]+ .iB", " [time and memory]");
    settings.add_filter(r"\.rs:\d+:\d+", ".rs:[place]");
    settings.add_filter(r"\.rs:\d+ ", ".rs:[line] ");
    settings.add_filter(r"Backtrace\n(    .*\n)*", "");
    settings.bind(|| insta::assert_snapshot!(name, text));
}
