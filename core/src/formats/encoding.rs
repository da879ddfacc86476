//! Which encoding a file is in. The page and the command each bring a decoder, and so read a file alike.

use crate::limits;

/// A label of the WHATWG Encoding Standard, whose decoders drop a byte-order mark. An error is a clause about the file.
pub fn encoding_of(bytes: &[u8]) -> Result<&'static str, String> {
    // Latin-1 is hardly ever valid UTF-8 by chance. So one such character shows UTF-8, even beside a damaged one.
    let is_utf8 = || bytes.is_ascii() || bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    match bytes {
        _ if bytes.len() > limits::SOURCE_BYTES => {
            Err(format!("it is past the limit of {} bytes", limits::SOURCE_BYTES))
        }
        [b'M', b'L', 0xef, b'R', ..] => Err("it is MLIR bytecode, which `mlir-opt` can turn into text".into()),
        [0xff, 0xfe, 0, 0, ..]
        | [0, 0, 0xfe, 0xff, ..]
        | [1..=0xff, 0, 0, 0, 1..=0xff, 0, 0, 0, ..]
        | [0, 0, 0, 1..=0xff, ..] => Err("it is in UTF-32; save it as UTF-8".into()),
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => Ok("utf-16le"),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => Ok("utf-16be"),
        _ => Ok(if is_utf8() { "utf-8" } else { "windows-1252" }),
    }
}
