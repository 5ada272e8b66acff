use super::check;

#[test]
fn names() {
    check(&[
        ("{{env.spec.namespace}}/{{.kind}}", "shop/StatefulSet"),
        ("{{or .metadata.generateName .metadata.name}}", "db-2"),
        (r#"{{ print .kind "_" .metadata.name | snakecase }}"#, "stateful_set_db_2"),
        (r#"{{ print .metadata.namespace "_" .kind | snakecase }}"#, "<_nil_>_stateful_set"),
        (r#"{{ env.metadata.name | replace "/" "\x07" }}"#, "eu\x07test"),
        (r#"{{printf "%03d" (resourceIndex .)}} {{$ | resourceIndex}}"#, "007 7"),
    ]);
}

#[test]
fn values() {
    check(&[
        ("{{.absent}} {{.absent.inner}} {{.status}}", "<no value> <no value> <no value>"),
        ("{{.ports}} {{.none}}", "[80 dns <nil>] []"),
        ("{{.metadata.labels}}", "map[example.com/team:data tier:back]"),
        ("{{(.metadata).labels.tier}} {{$.replicas}} {{true}}", "back 3 true"),
        ("{{0x1E}} {{017}} {{0b11}} {{1_000}} {{-4}} {{'a'}}", "30 15 3 1000 -4 97"),
        (r#"{{"\t\u00e9\xc3\xa9\101"}}{{`\n}}`}}"#, "\tééA\\n}}"),
    ]);
}

#[test]
fn floats() {
    check(&[
        ("{{999999.0}} {{1000000.0}} {{1234567.5}}", "999999 1e+06 1.2345675e+06"),
        ("{{0.0001}} {{0.00001}} {{1e100}} {{-0.0}} {{.5}}", "0.0001 1e-05 1e+100 -0 0.5"),
        // Halfway between its two shortest forms.
        ("{{1125899906842624.25}}", "1.1258999068426242e+15"),
    ]);
}

#[test]
fn trimming_and_comments() {
    check(&[
        ("a \n{{- 1 -}}\t b", "a1b"),
        ("a {{-1}} b", "a -1 b"),
        ("a {{/* }} */}} b {{- /* c */ -}} d", "a  bd"),
        ("}} { {{\n1\n}}", "}} { 1"),
    ]);
}

#[test]
fn choices() {
    check(&[
        ("{{if.kind}}a{{end}}{{if .none}}b{{end}}", "a"),
        ("{{if 0}}a{{else if .absent}}b{{else if 1}}c{{else}}d{{end}}", "c"),
        ("{{with .metadata}}{{.name}} {{$.replicas}}{{end}}", "db-2 3"),
        ("{{with .status}}a{{else with .kind}}{{.}}{{end}}", "StatefulSet"),
        (r#"{{with ""}}a{{else}}{{.replicas}}{{end}}"#, "3"),
    ]);
}

#[test]
fn ranges() {
    check(&[
        ("{{range .ports}}{{.}},{{end}}", "80,dns,<no value>,"),
        ("{{range $i, $port := .ports}}{{$i}}{{end}}", "012"),
        ("{{range $k, $v := .metadata.labels}}{{$v}}.{{end}}", "data.back."),
        ("{{range .none}}a{{else}}b{{end}}{{range .absent}}c{{end}}", "b"),
        (
            "{{range 5}}{{if eq . 1}}{{continue}}{{else if eq . 3}}{{break}}{{end}}{{.}}{{end}}",
            "02",
        ),
        ("{{range 2}}{{range $.none}}{{else}}a{{break}}b{{end}}c{{end}}", "acac"),
    ]);
}

#[test]
fn variables() {
    check(&[
        ("{{$x := .metadata}}{{$x.name}}", "db-2"),
        ("{{$x := 1}}{{if true}}{{$x := 2}}{{$x}}{{end}}{{$x}}", "21"),
        ("{{$x := 1}}{{range 4}}{{$x = .}}{{end}}{{$x}}", "3"),
        ("{{if $x := .none}}{{else}}{{$x}}{{end}}", "[]"),
    ]);
}
