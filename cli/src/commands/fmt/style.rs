//! The flags of `fmt` that choose a style. They are spelt as `jsonnetfmt` spells them.

use clap::{Arg, ArgMatches, value_parser};
use jitsonnet_format::{CommentStyle, Options, StringStyle};
use jitsonnet_launcher::flags::{option, switch};

const WIDEST_INDENT: i64 = 100;

/// A setting that one flag turns on, and the same with `no-` turns off.
struct Toggle {
    on: (&'static str, &'static str),
    off: (&'static str, &'static str),
    setting: fn(&mut Options) -> &mut bool,
}

const TOGGLES: [Toggle; 5] = [
    Toggle {
        on: ("pretty-field-names", "Write { 'a': b['c'] } as { a: b.c } (the default)"),
        off: ("no-pretty-field-names", "Leave the quotes and brackets of names"),
        setting: |options| &mut options.pretty_field_names,
    },
    Toggle {
        on: ("pad-arrays", "Write [ 1, 2 ]"),
        off: ("no-pad-arrays", "Write [1, 2] (the default)"),
        setting: |options| &mut options.pad_arrays,
    },
    Toggle {
        on: ("pad-objects", "Write { a: 1 } (the default)"),
        off: ("no-pad-objects", "Write {a: 1}"),
        setting: |options| &mut options.pad_objects,
    },
    Toggle {
        on: ("sort-imports", "Sort the imports that open a file (the default)"),
        off: ("no-sort-imports", "Leave imports in their order"),
        setting: |options| &mut options.sort_imports,
    },
    Toggle {
        on: ("use-implicit-plus", "Write a + { b: 1 } as a { b: 1 } (the default)"),
        off: ("no-use-implicit-plus", "Write a { b: 1 } as a + { b: 1 }"),
        setting: |options| &mut options.implicit_plus,
    },
];

pub fn arguments() -> impl Iterator<Item = Arg> {
    let options = [
        option("indent", "N", "Indent by N spaces; 2 by default, and 0 changes nothing")
            .short('n')
            .value_parser(value_parser!(u8).range(..=WIDEST_INDENT)),
        option(
            "max-blank-lines",
            "N",
            "Keep N blank lines in a row; 2 by default, and 0 keeps all",
        )
        .value_parser(value_parser!(u32)),
        option("string-style", "STYLE", "Use double or single (the default) quotes, or leave them")
            .value_parser(["d", "s", "l"]),
        option("comment-style", "STYLE", "Use hashes or slashes (the default), or leave comments")
            .value_parser(["h", "s", "l"]),
    ];
    let toggles = TOGGLES.iter().flat_map(|Toggle { on, off, .. }| {
        [switch(on.0, on.1), switch(off.0, off.1).overrides_with(on.0)]
    });
    options.into_iter().chain(toggles).map(|argument| argument.help_heading("Style"))
}

pub fn options(matches: &ArgMatches) -> Options {
    let (usual, letter) = (Options::default(), |name| matches.get_one(name).map(String::as_str));
    let mut options = Options {
        indent: *matches.get_one("indent").unwrap_or(&usual.indent),
        max_blank_lines: *matches.get_one("max-blank-lines").unwrap_or(&usual.max_blank_lines),
        string_style: match letter("string-style") {
            Some("d") => StringStyle::Double,
            Some("l") => StringStyle::Leave,
            _ => StringStyle::Single,
        },
        comment_style: match letter("comment-style") {
            Some("h") => CommentStyle::Hash,
            Some("l") => CommentStyle::Leave,
            _ => CommentStyle::Slash,
        },
        ..usual
    };
    for Toggle { on, off, setting } in TOGGLES {
        let setting = setting(&mut options);
        *setting = matches.get_flag(on.0) || *setting && !matches.get_flag(off.0);
    }
    options
}
