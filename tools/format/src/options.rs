//! The choices of style. Their defaults are those of `jsonnetfmt`.

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Spaces for each level. With 0, lines keep their indentation.
    pub indent: u8,
    /// With 0, there is no limit.
    pub max_blank_lines: u32,
    pub string_style: StringStyle,
    pub comment_style: CommentStyle,
    /// Whether `{ 'a': b['c'] }` becomes `{ a: b.c }`.
    pub pretty_field_names: bool,
    pub pad_arrays: bool,
    pub pad_objects: bool,
    pub sort_imports: bool,
    /// Whether `a + { }` becomes `a { }`. Otherwise the reverse happens.
    pub implicit_plus: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StringStyle {
    Double,
    Single,
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CommentStyle {
    Hash,
    Slash,
    Leave,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            indent: 2,
            max_blank_lines: 2,
            string_style: StringStyle::Single,
            comment_style: CommentStyle::Slash,
            pretty_field_names: true,
            pad_arrays: false,
            pad_objects: true,
            sort_imports: true,
            implicit_plus: true,
        }
    }
}
