//! What an image holds of each file: all of it, or with `--small` only what the program can use.

use jitsonnet_launcher::built::digest;
use jitsonnet_runtime::abi::CodeSlot;
use jitsonnet_runtime::image::{Original, PackedCode, PackedFile};
use jitsonnet_runtime::json::{self, Extent, Rules};
use jitsonnet_runtime::{Source, SourceText, line_starts};

use super::reach::Reached;
use crate::workspace::Compiled;

/// What stands for a file that the program only imports as code.
pub(super) struct Reduced {
    digest: [u8; 32],
    rest: Rest,
}

enum Rest {
    LineStarts(Vec<u32>),
    /// The runtime reads JSON from its text, but no trace ever points into that.
    CompactJson(String, Vec<Extent>),
}

impl Reduced {
    /// `None` if the program can read the file's contents, which must then stay.
    pub fn of(file: &Reached) -> Option<Reduced> {
        let source = Some(&file.unit.source).filter(|_| !file.is_read)?;
        let rest = match file.unit.result() {
            Some(Ok(Compiled::Json(_))) => {
                let text = json::without_spaces(source.text());
                let extents = json::validate(&text, Rules::Import).expect("it was valid before");
                Rest::CompactJson(text, extents)
            }
            _ => Rest::LineStarts(line_starts(source.text().as_bytes())),
        };
        Some(Reduced { digest: digest(source.bytes()), rest })
    }
}

pub(super) fn packed<'a>(file: &'a Reached, reduced: Option<&'a Reduced>) -> PackedFile<'a> {
    let unit = file.unit;
    let mut code = match unit.result() {
        None => PackedCode::None,
        Some(Ok(Compiled::Json(extents))) => PackedCode::Json(extents),
        Some(Ok(Compiled::Module(module))) => PackedCode::Module {
            slots: module.slot_count() * CodeSlot::WORDS,
            data: module.data(),
            root: module.root(),
        },
        Some(Err(error)) => PackedCode::Invalid(error),
    };
    let text = match reduced.map(|reduced| &reduced.rest) {
        None if matches!(code, PackedCode::None) => SourceText::Whole(&[]),
        None => SourceText::Whole(unit.source.text().as_bytes()),
        Some(Rest::LineStarts(starts)) => SourceText::LineStarts(starts),
        Some(Rest::CompactJson(text, extents)) => {
            code = PackedCode::Json(extents);
            SourceText::Whole(text.as_bytes())
        }
    };
    let original = match reduced {
        None => Original::Bytes(unit.source.bytes()),
        Some(reduced) => Original::Digest(&reduced.digest),
    };
    let (name, path) = (&unit.source.name, &unit.source.path);
    let source = Source { name, path, text, is_library: unit.is_library };
    PackedFile { source, original, code, imports: &file.imports }
}
