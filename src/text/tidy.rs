//! Undoes what an editor or a shell does to a file, for programs that expect a judge's files.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The text with no byte order mark or final Ctrl-Z, UTF-16 turned into UTF-8, and a line feed
/// after every line.
pub(crate) fn with_plain_lines(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
        .read_to_end(&mut text)?;
    text.pop_if(|byte| *byte == b'\x1a');
    let lines = text.split_inclusive(|&byte| byte == b'\n').flat_map(|line| {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r')
    });
    Ok(lines.flat_map(|line| line.iter().chain(b"\n")).copied().collect())
}

#[cfg(test)]
mod tests {
    use super::with_plain_lines;

    #[test]
    fn every_line_ending_and_encoding_comes_out_the_same() {
        let utf16: Vec<u8> =
            "\u{feff}1 \r\n\r\n2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [&b"1 \n\n2\n"[..], b"1 \r\r2", b"\xef\xbb\xbf1 \r\n\n2\n\x1a", &utf16] {
            assert_eq!(with_plain_lines(saved).unwrap(), b"1 \n\n2\n");
        }
    }
}
