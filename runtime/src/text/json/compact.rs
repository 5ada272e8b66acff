//! Making a JSON text shorter.

use super::next_special;

/// A valid text, without the white space between its tokens.
pub fn without_spaces(text: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    loop {
        let (between, string) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        out.extend(between.split_ascii_whitespace());
        if string.is_empty() {
            return out;
        }
        let mut end = next_special(string.as_bytes(), 1);
        while string.as_bytes()[end] == b'\\' {
            end = next_special(string.as_bytes(), end + 2);
        }
        out += &string[..=end];
        rest = &string[end + 1..];
    }
}

#[test]
fn only_strings_keep_their_spaces() {
    let text = " { \"a b\" :\r\n\t[ 1 , \"\\\\\" , \" \\\" é \" , \"\" ] } ";
    assert_eq!(without_spaces(text), r#"{"a b":[1,"\\"," \" é ",""]}"#);
}
