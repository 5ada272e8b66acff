//! Tokens with their trivia.

use bumpalo::Bump;
use jitsonnet_syntax::{LexemeKind, Token, lexemes};

fn described(text: &str) -> Vec<String> {
    let arena = Bump::new();
    let lexemes = lexemes(text, &arena).unwrap();
    assert_eq!(lexemes.iter().map(|lexeme| lexeme.span.of(text)).collect::<String>(), text);
    let described = lexemes.iter().map(|lexeme| {
        let kind = match lexeme.kind {
            LexemeKind::Token(_) => "token",
            LexemeKind::Whitespace => "space",
            LexemeKind::LineComment => "line",
            LexemeKind::BlockComment => "block",
        };
        format!("{kind}<{}>", lexeme.spelling)
    });
    described.collect()
}

#[test]
fn comments_and_whitespace_are_kept_in_order() {
    assert_eq!(
        described("# é\r\n\ta/*/ # */ / /**/b// last").concat(),
        "line<# é\r>space<\n\t>token<a>block</*/ # */>space< >token</>space< >block</**/>\
         token<b>line<// last>"
    );
    assert_eq!(described(""), [""; 0]);
    assert_eq!(described(" //"), ["space< >", "line<//>"]);
}

#[test]
fn a_token_has_its_spelling_beside_its_value() {
    let arena = Bump::new();
    for spelling in [r"'#\u0027'", "\"#'\"", "@'#'''", "|||-\n  #'\n|||"] {
        let [lexeme] = lexemes(spelling, &arena).unwrap()[..] else { panic!("{spelling}") };
        assert_eq!(lexeme.spelling, spelling);
        assert!(matches!(
            lexeme.kind,
            LexemeKind::Token(Token::String("#'") | Token::TextBlock("#'"))
        ));
    }
    let number = lexemes("1_0E+2", &arena).unwrap()[0];
    assert!(matches!(number.kind, LexemeKind::Token(Token::Number(1000.0))));
    assert_eq!(number.spelling, "1_0E+2");
}

#[test]
fn text_that_cannot_be_split_is_an_error() {
    let diagnostic = lexemes("1 /* open", &Bump::new()).unwrap_err();
    assert_eq!(diagnostic.span.of("1 /* open"), "/*");
}
