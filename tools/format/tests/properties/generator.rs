//! Random programs in a random layout, and random options.

use fastrand::Rng;
use jitsonnet_format::{CommentStyle, Options, StringStyle};

/// Each capital letter stands for one of its forms, which `¦` parts. The first form ends the recursion.
const GRAMMAR: [(&str, &str); 13] = [
    ("F", "E ¦ E ¦ local I ; F ¦ local I , I ; F"),
    ("I", "V = import S ¦ V = import S ¦ V = import ( S ) ¦ V = ( import S ) ¦ V = importstr S"),
    (
        "E",
        "P ¦ P ¦ P ¦ P ¦ P + O ¦ P + E ¦ P - E ¦ P * E ¦ P < E ¦ P && E ¦ P in super ¦ - E ¦ ! E ¦ \
         if E then E ¦ if E then E else E ¦ local B ; E ¦ local B , B ; E ¦ function R E ¦ \
         assert E ; E ¦ assert E : E ; E ¦ error E ¦ ( importbin S )",
    ),
    (
        "P",
        "V ¦ S ¦ S ¦ 1 ¦ 1_0.5 ¦ $ ¦ null ¦ super . V ¦ super [ S ] ¦ O ¦ O ¦ P O ¦ P O ¦ ( E ) ¦ \
         ( ( E ) ) ¦ ( ( ( E ) ) ) ¦ [ ] ¦ [ E T ] ¦ [ E , E T ] ¦ [ E T C ] ¦ P . V ¦ P [ S ] ¦ \
         P [ E ] ¦ P [ X : X ] ¦ P [ X : X : X ] ¦ P [ X :: X ] ¦ P ( ) tailstrict ¦ \
         P ( E , E T ) ¦ P ( E , V = E T )",
    ),
    ("O", "{ } ¦ { M T } ¦ { M , M , M T } ¦ { [ S ] : E T C } ¦ { local B , [ E ] : E T C }"),
    (
        "M",
        "V : E ¦ S :: E ¦ [ S ] +: E ¦ [ S ] R : E ¦ [ E ] ::: E ¦ V R :: E ¦ local B ¦ assert E ¦ \
         assert E : E",
    ),
    ("C", "for V in E ¦ C if E ¦ C for V in E"),
    ("B", "V = E ¦ V R = E"),
    ("R", "( ) ¦ ( V T ) ¦ ( V , V = E T )"),
    ("X", " ¦ E"),
    ("T", " ¦ ,"),
    ("V", "a ¦ b ¦ c ¦ longer_name"),
    ("S", "STRING"),
];

const STRINGS: [&str; 22] = [
    "'a'",
    "\"b\"",
    "@'c'",
    "''",
    "'if'",
    "':'",
    "\"::\"",
    r"'it\'s'",
    r#""\"\\""#,
    r#"'\'"'"#,
    r"'\u0061'",
    r#""é\/\b\u007f\ud83d\ude00""#,
    "\"two\r\n\tlines\"",
    r#"@"\""é""#,
    "|||\n  a\n\n   b\n|||",
    "|||-\n\ta\n |||",
    "|||-\n  a\n\n|||",
    "|||\r\n  a\r\n\r\n  b\r\n|||",
    "|||-\r\n\r\n  a\r\n|||",
    "|||\n  \n    a\n|||",
    "|||\n\n  \n  \n|||",
    "|||-\n  \n|||",
];

/// Each `N` becomes a number, so that no two comments are alike.
const TRIVIA: [&str; 12] = [
    "\n",
    "\n    ",
    "\r\n\t",
    "\n\n",
    "\n \n\n\n\n ",
    "\t",
    "// N \n",
    "# é N\r\n  ",
    "#!N\n",
    "\n//N\n\n",
    "/* N */",
    "/* N\n   * and\n\n more */",
];

fn expand(symbol: &'static str, depth: u32, random: &mut Rng, tokens: &mut Vec<&'static str>) {
    let Some((_, forms)) = GRAMMAR.iter().find(|(name, _)| *name == symbol) else {
        let is_string = symbol == "STRING";
        return tokens.push(if is_string { random.choice(STRINGS).unwrap() } else { symbol });
    };
    let forms: Vec<_> = forms.split('¦').collect();
    let form = if depth == 0 { forms[0] } else { random.choice(forms).unwrap() };
    for symbol in form.split_whitespace() {
        expand(symbol, depth.saturating_sub(1), random, tokens);
    }
}

pub fn program(random: &mut Rng) -> String {
    let mut tokens = Vec::new();
    expand("F", random.u32(3..9), random, &mut tokens);
    let (mut text, untidiness) = (String::new(), random.choice([0, 5, 20, 50]).unwrap());
    for token in tokens.into_iter().chain([""]) {
        while random.u32(..100) < untidiness {
            text += &random.choice(TRIVIA).unwrap().replace('N', &text.len().to_string());
        }
        text.extend([token, " "]);
    }
    text
}

pub fn options(random: &mut Rng) -> Options {
    let strings = [StringStyle::Double, StringStyle::Single, StringStyle::Leave];
    let comments = [CommentStyle::Hash, CommentStyle::Slash, CommentStyle::Leave];
    Options {
        indent: random.u8(..5),
        max_blank_lines: random.u32(..3),
        string_style: random.choice(strings).unwrap(),
        comment_style: random.choice(comments).unwrap(),
        pretty_field_names: random.bool(),
        pad_arrays: random.bool(),
        pad_objects: random.bool(),
        sort_imports: random.bool(),
        implicit_plus: random.bool(),
    }
}
