//! The text that a compilation reads: where it comes from, and how it is cleaned.

#![forbid(unsafe_code)]

use super::limits;
use crate::compiler::Header;
use crate::sys;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

/// What diagnostics call the text that the application passed.
pub const MAIN_FILE: &str = "<source>";

/// All that one compilation depends on, so that it can be repeated anywhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    pub options: Vec<u8>,
    pub main: Vec<u8>,
    /// The included files, by the path under which each was found.
    pub included: BTreeMap<Vec<u8>, Vec<u8>>,
}

/// Looks for an included file among the application's headers, and then on the disk.
pub fn find(mut path: &[u8], headers: &[Header]) -> Option<Vec<u8>> {
    loop {
        if let Some(header) = headers.iter().find(|header| header.name == path) {
            return Some(header.source.to_vec());
        }
        match path.strip_prefix(b"./") {
            Some(rest) if !rest.starts_with(b"/") => path = rest,
            _ => return read_regular_file(sys::path::from_bytes(path)),
        }
    }
}

/// A pipe or a device could block, or never end. Of a file that is too large, enough is read to show that.
fn read_regular_file(path: &Path) -> Option<Vec<u8>> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let mut contents = Vec::new();
    File::open(path).ok()?.take(limits::SOURCE_BYTES + 1).read_to_end(&mut contents).ok()?;
    Some(contents)
}

/// Removes what editors and applications add to a text: byte-order marks and terminators.
///
/// A source may be joined from several strings, so these can stand anywhere.
pub fn clean(text: &[u8]) -> Vec<u8> {
    if text.len() as u64 > limits::SOURCE_BYTES {
        // Shortened, it could pass for a whole file.
        return vec![b' '; limits::SOURCE_BYTES as usize + 1];
    }
    let decoded = decode_utf16(text);
    let mut rest = decoded.as_ref().map_or(text, String::as_bytes);
    let mut cleaned = Vec::with_capacity(rest.len());
    loop {
        rest = match rest {
            [] | [b'\x1a'] => break,
            [0, tail @ ..] | [0xef, 0xbb, 0xbf, tail @ ..] => tail,
            [byte, tail @ ..] => {
                cleaned.push(*byte);
                tail
            }
        };
    }
    // In an unterminated last line, which may be the whole program, Clang counts every column from the line's start.
    if cleaned.last() != Some(&b'\n') {
        cleaned.push(b'\n');
    }
    cleaned
}

fn decode_utf16(text: &[u8]) -> Option<String> {
    let unit = match text {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return None,
    };
    Some(String::from_utf16_lossy(&text.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()))
}
