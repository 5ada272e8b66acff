//! Source files, as people save them.

use std::sync::OnceLock;

use jitsonnet_runtime::{Error, Source, SourceText, text};

#[derive(Clone)]
pub struct SourceFile {
    /// What messages call it.
    pub name: String,
    /// Empty for code that is not in a file.
    pub path: String,
    /// It came from a pipe, a device or the like, and not from a file on disk. It cannot be read a
    /// second time, and may be a secret that was never meant to be stored.
    pub is_stream: bool,
    /// The bytes, if they are not UTF-8.
    contents: Result<String, Vec<u8>>,
    repaired: OnceLock<String>,
}

impl SourceFile {
    pub fn new(path: String, bytes: Vec<u8>) -> SourceFile {
        let contents = String::from_utf8(bytes).map_err(|invalid| invalid.into_bytes());
        SourceFile {
            name: path.clone(),
            path,
            is_stream: false,
            contents,
            repaired: OnceLock::new(),
        }
    }

    pub fn snippet(name: &str, bytes: Vec<u8>) -> SourceFile {
        SourceFile { name: name.to_owned(), ..SourceFile::new(String::new(), bytes) }
    }

    pub fn stream(path: String, bytes: Vec<u8>) -> SourceFile {
        SourceFile { is_stream: true, ..SourceFile::new(path, bytes) }
    }

    pub fn bytes(&self) -> &[u8] {
        self.contents.as_ref().map_or_else(Vec::as_slice, String::as_bytes)
    }

    /// The file as code: without a byte-order mark, and with invalid bytes replaced.
    pub fn text(&self) -> &str {
        let text = match &self.contents {
            Ok(text) => text,
            Err(bytes) => self.repaired.get_or_init(|| text::decode(bytes).into_owned()),
        };
        text.strip_prefix('\u{feff}').unwrap_or(text)
    }

    /// Fails for a file that cannot be code, whatever it says.
    pub fn check_encoding(&self) -> Result<(), Error> {
        let encoding = match self.bytes() {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => "UTF-32",
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..] => "UTF-16",
            _ => return Ok(()),
        };
        Err(Error::io(format!("{} is encoded as {encoding}; save it as UTF-8", self.name)))
    }

    pub fn as_source(&self, is_library: bool) -> Source<'_> {
        let text = SourceText::Whole(self.text().as_bytes());
        Source { name: &self.name, path: &self.path, text, is_library }
    }
}
