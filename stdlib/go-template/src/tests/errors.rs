use super::{check_errors, render};

#[test]
fn an_error_has_a_place() {
    check_errors(&[
        ("é{{ lower 1 }}", "column 5 of the template: lower: expected a string as argument 1"),
        ("a\n{{.kind}} {{$x}}", "line 2, column 13 of the template: the variable `$x` is not"),
    ]);
}

#[test]
fn unknown_names() {
    check_errors(&[
        ("{{.kind | lowr}}", "there is no function `lowr`; did you mean `lower`"),
        ("{{evn.spec}}", "there is no function `evn`"),
        ("{{metadata.name}}", "for a field, write `.metadata`"),
        ("{{if false}}{{regexFind}}{{end}}", "jitsonnet lacks the template function `regexFind`"),
        ("{{mustFirst .ports}}", "jitsonnet lacks the template function `mustFirst`"),
    ]);
}

#[test]
fn bad_syntax() {
    check_errors(&[
        ("{{.kind", "expected `}}`, but the template ends"),
        ("{{}}", "expected a value"),
        ("{{(1}}", "expected `)`"),
        (r#"{{"a}}"#, "the closing \" is missing"),
        (r#"{{"\z"}}"#, "the escape is not valid"),
        ("{{'ab'}}", "use double quotes"),
        ("{{/* a", "the comment is not closed"),
        ("{{if 1}}", "this `if` needs an `end`"),
        ("{{end}}", "there is no `if`, `with` or `range`"),
        ("{{break}}", "outside a `range`"),
        ("{{1 | 2}}", "expected a function after `|`"),
        ("{{$=1}}", "expected `}}`"),
        ("{{.labels.part-of}}", "write `index"),
        ("{{if 1}}{{$x := 1}}{{end}}{{$x}}", "`$x` is not defined"),
    ]);
}

#[test]
fn what_fails_in_go_too() {
    check_errors(&[
        ("{{.status.phase}}", "expected a map with the field `phase`, but got null"),
        ("{{range list nil}}{{.a}}{{end}}", "but got null"),
        ("{{.absent | lower}}", "but got a missing value"),
        (r#"{{index .absent "a"}}"#, "but got a missing value"),
        ("{{index .ports 3}}", "the index 3 is out of range"),
        ("{{eq .replicas 3}}", "cannot compare float64 with int; write"),
        ("{{trunc 1}}", "expected 2 arguments, but got 1"),
        ("{{.kind 1}}", "takes no arguments"),
        ("{{range .kind}}{{end}}", "to range over"),
        ("{{substr 3 1 .kind}}", "out of range"),
        (r#"{{fail "no name"}}"#, "fail: no name"),
    ]);
}

#[test]
fn what_we_cannot_match() {
    check_errors(&[
        (r#"{{define "a"}}{{end}}"#, "lacks the `define` action"),
        ("{{.Kind}}", "lacks Tanka's method `Kind`"),
        ("{{with $x := env}}{{$x.Metadata}}{{end}}", "lacks Tanka's method `Metadata`"),
        ("{{.}}", "cannot print the whole object"),
        ("{{print (list env)}}", "cannot print the whole object"),
        ("{{resourceIndex .metadata}}", "with the whole object"),
        (r#"{{trunc 1 "é"}}"#, "inside a character"),
        (r#"{{"\xff"}}"#, "not UTF-8"),
        ("{{index .kind 0}}", "lacks the bytes of a string"),
        ("{{int 1e30}}", "too large"),
        ("{{eq (rest .none) nil}}", "cannot compare a list"),
        ("{{1i}}", "is not an integer"),
        (r#"{{printf "%#v" 1}}"#, "lacks this use of `#`"),
        (r#"{{printf "%x" 1.5}}"#, "lacks `%x` for float64"),
    ]);
}

#[test]
fn a_template_with_any_part_cut_out_does_not_panic() {
    let text = r#"é {{- range $i, $é := .ports -}}{{/* é */}}{{printf "%-3.1[1]q\u00e9" ('é') |
        trunc -1}}{{else}}{{$.kind}}{{`é`}}{{end}}"#;
    for (start, _) in text.char_indices() {
        for (length, _) in text[start..].char_indices() {
            let _ = render(&format!("{}{}", &text[..start], &text[start + length..]));
        }
    }
}
