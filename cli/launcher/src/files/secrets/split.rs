//! Recognises a Secret that `-m` has split into a file for each of its fields.

use std::path::Path;

use super::find::SECTIONS;

/// Whether `path` is the `data` or `stringData` of such a Secret. The text alone does not show it,
/// so `texts_of` is asked for the old and the new text of the file `kind` beside it.
pub fn is_section(path: &Path, texts_of: impl FnOnce(&Path) -> [Option<Vec<u8>>; 2]) -> bool {
    let says_secret = |text: Vec<u8>| {
        let letters = text.into_iter().filter(u8::is_ascii_alphabetic);
        letters.collect::<Vec<_>>().eq_ignore_ascii_case(b"Secret")
    };
    let kind = || path.with_file_name("kind").with_extension(path.extension().unwrap_or_default());
    path.file_stem().is_some_and(|stem| SECTIONS.iter().any(|&section| stem == section))
        && texts_of(&kind()).into_iter().flatten().any(says_secret)
}
