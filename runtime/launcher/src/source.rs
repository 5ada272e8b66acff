//! Finding and reading source files, as people save them.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use jitsonnet_runtime::json::quoted;
use jitsonnet_runtime::{Error, Source, platform, text};

pub struct SourceFile {
    /// What messages call it.
    pub name: String,
    /// Empty for code that is not in a file.
    pub path: String,
    /// The bytes, if they are not UTF-8.
    contents: Result<String, Vec<u8>>,
    repaired: OnceLock<String>,
}

impl SourceFile {
    pub fn new(path: String, bytes: Vec<u8>) -> SourceFile {
        let contents = String::from_utf8(bytes).map_err(|invalid| invalid.into_bytes());
        SourceFile { name: path.clone(), path, contents, repaired: OnceLock::new() }
    }

    pub fn snippet(name: &str, bytes: Vec<u8>) -> SourceFile {
        SourceFile { name: name.to_owned(), ..SourceFile::new(String::new(), bytes) }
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
        Source { name: &self.name, path: &self.path, text: self.text().as_bytes(), is_library }
    }
}

/// Where `path` may be, in order: beside the file `from`, then in each search path. As in go-jsonnet,
/// `.` and `..` are resolved in the text, without following links.
pub fn candidates<'a>(
    from: &'a str,
    path: &'a str,
    search_paths: &'a [PathBuf],
) -> impl Iterator<Item = String> + 'a {
    let is_absolute = Path::new(path).is_absolute();
    let beside = Path::new(from).parent().unwrap_or(Path::new(""));
    let folders = std::iter::once(beside).chain(search_paths.iter().map(PathBuf::as_path));
    folders.take(if is_absolute { 1 } else { usize::MAX }).map(move |folder| match is_absolute {
        true => path.to_owned(),
        false => path_clean::clean(folder.join(path)).to_string_lossy().into_owned(),
    })
}

/// A file is read and not mapped, since it may change while the program runs.
fn read_whole(path: &Path) -> io::Result<Vec<u8>> {
    const LARGE: usize = 4 << 20;
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    bytes.try_reserve_exact(file.metadata()?.len() as usize)?;
    if bytes.capacity() >= LARGE {
        platform::prefer_huge_pages(bytes.as_ptr() as usize, bytes.capacity());
    }
    // Through `take`, the file is not asked for its size a second time.
    file.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `None` if there is no such file.
pub fn read(path: impl AsRef<Path>) -> Result<Option<Vec<u8>>, Error> {
    let is_absent =
        |cause: &io::Error| matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    match read_whole(path.as_ref()) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if is_absent(&cause) => Ok(None),
        Err(cause) => Err(Error::io(format!("cannot read {}: {cause}", path.as_ref().display()))),
    }
}

pub fn not_found(from: &str, path: &str, search_paths: &[PathBuf]) -> Error {
    let tried: String =
        candidates(from, path, search_paths).map(|place| format!("\n  {place}")).collect();
    let message = format!(
        "couldn't open import {}: no match locally or in the Jsonnet library paths",
        quoted(path)
    );
    Error { help: Some(format!("looked for{tried}")), ..Error::io(message) }
}
