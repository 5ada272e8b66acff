use super::{check, check_errors};

fn nested(open: &str, middle: &str, close: &str, levels: usize) -> String {
    open.repeat(levels) + middle + &close.repeat(levels)
}

#[test]
fn sizes() {
    let longest = "a".repeat(64 << 10);
    check(&[(&longest, &longest), (r#"{{repeat 1048576 "a" | len}}"#, "1048576")]);
    check_errors(&[
        (&format!("{longest}a"), "the template is longer than the limit of 65536 bytes"),
        (r#"{{repeat 9223372036854775807 "abc"}}"#, "the limit of 1048576 bytes"),
        (r#"{{$x := "a"}}{{range 99}}{{$x = print $x $x}}{{end}}"#, "the limit of 1048576 bytes"),
        (r#"{{range 2000}}{{printf "%1000d" 1}}{{end}}"#, "the limit of 1048576 bytes"),
        (r#"{{printf "%1001d" 1}}"#, "the limit of 1000"),
    ]);
}

#[test]
fn nesting() {
    let parentheses = |levels| format!("{{{{{}}}}}", nested("print (", "1", ")", levels));
    let blocks = |levels| nested("{{range 1}}", "a", "{{end}}", levels);
    let chain = format!("{{{{if 0}}}}{}a{{{{end}}}}", "{{else if 0}}".repeat(1000) + "{{else}}");
    check(&[(&parentheses(100), "1"), (&blocks(100), "a"), (&chain, "a")]);
    check_errors(&[
        (&parentheses(101), "the limit of 100 levels"),
        (&blocks(101), "the limit of 100 levels"),
        ("{{$x := 1}}{{range 9999}}{{$x = list $x}}{{end}}{{$x}}", "the limit of 100 levels"),
    ]);
}

#[test]
fn steps() {
    let limit = "the limit of 1000000 steps";
    check_errors(&[
        ("{{range 9223372036854775807}}{{end}}", limit),
        (&nested("{{range 9}}", "", "{{end}}", 30), limit),
        (r#"{{$x := repeat 1000000 "a"}}{{range 99}}{{contains "b" $x}}{{end}}"#, limit),
        ("{{$x := 1}}{{range 60}}{{$x = list $x $x}}{{end}}{{$x}}", limit),
    ]);
}
