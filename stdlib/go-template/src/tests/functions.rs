use super::check;

#[test]
fn snake_case() {
    for (name, expected) in [
        ("", ""),
        ("CSIDriver_ebs.csi.aws.com", "csi_driver_ebs.csi.aws.com"),
        ("ClusterRole_system:node-reader", "cluster_role_system:node_reader"),
        ("Service_k8s-s3", "service_k_8s_s3"),
        ("Secret_oauth2-proxy", "secret_oauth2_proxy"),
        ("EC2NodeClass", "ec2_node_class"),
        ("v1beta1", "v_1beta1"),
        ("a.-b--c", "a.-b__c"),
        ("ÉtéChaud世界", "été_chaud_世界"),
    ] {
        check(&[(&format!("{{{{snakecase `{name}`}}}}"), expected)]);
    }
}

#[test]
fn other_cases() {
    check(&[
        (
            "{{lower .kind}} {{upper .kind}} {{kebabcase .kind}}",
            "statefulset STATEFULSET stateful-set",
        ),
        (r#"{{title "a-b c_d"}} {{upper "ßé"}} {{lower "İΣ"}}"#, "A-B C_d ßÉ iσ"),
        (r#"{{camelcase "my-web_app"}}"#, "MyWebApp"),
    ]);
}

#[test]
fn logic() {
    check(&[
        (r#"{{or 0 "" "a" (fail "x")}} {{and 1 0 (fail "x")}} {{1 | and 2}}"#, "a 0 1"),
        (r#"{{eq .kind "Job" "StatefulSet"}} {{eq .absent "a"}} {{ne 1 2}}"#, "true false true"),
        (r#"{{lt "a" "b"}} {{le 2 2}} {{gt .replicas 3.0}} {{ge 1 2}}"#, "true true false false"),
        ("{{not .none}} {{empty .ports}}", "true false"),
        (r#"{{.absent | default "a"}} {{default "a" 0}} {{default "a" 1}}"#, "a a 1"),
        (r#"{{coalesce .status "" 2}} {{ternary "a" "b" false}}"#, "2 b"),
        (r#"{{int .replicas}} {{int "0x10"}} {{int "2.7"}} {{int "a"}}"#, "3 16 2 0"),
    ]);
}

#[test]
fn strings() {
    check(&[
        (
            r#"{{contains "ful" .kind}} {{hasPrefix "S" .kind}} {{hasSuffix "S" .kind}}"#,
            "true true false",
        ),
        (
            r#"{{trim " a "}}{{trimAll "-." ".-b-"}}{{trimPrefix "x" "xxc"}}{{trimSuffix "x" "dx"}}"#,
            "abxcd",
        ),
        ("{{trunc 5 .kind}} {{trunc -3 .kind}} {{substr 5 8 .kind}}", "State Set ful"),
        (r#"{{replace "" "-" "ab"}} {{repeat 2 "ab"}}"#, "-a-b- abab"),
        (r#"{{splitList "/" .apiVersion}} {{(split "/" .apiVersion)._1}}"#, "[apps v1] v1"),
        (r#"{{sha256sum "" | trunc 8}}"#, "e3b0c442"),
        (
            r#"{{base "a/b/"}} {{dir "a/b/c"}} {{ext "a.b.c"}} {{clean "/../a//b/.."}}"#,
            "b a/b .c /a",
        ),
    ]);
}

#[test]
fn collections() {
    check(&[
        (r#"{{index .metadata "labels" "example.com/team"}} {{index .ports 1}}"#, "data dns"),
        (
            r#"{{index .metadata "a"}}|{{get .metadata "a"}}|{{hasKey .absent "a"}}"#,
            "<no value>||false",
        ),
        (r#"{{dig "labels" "tier" "x" .metadata}} {{dig "a" "b" "x" .metadata}}"#, "back x"),
        (r#"{{len .ports}} {{len "é"}} {{first .ports}} {{last (list 1 2)}}"#, "3 2 80 2"),
        ("{{rest .ports}} {{initial .ports}} {{compact .ports}}", "[dns <nil>] [80 dns] [80 dns]"),
        (r#"{{slice .ports 1 2}} {{has "dns" .ports}} {{has 80 .ports}}"#, "[dns] true false"),
        (r#"{{dict "b" 1 "a" 2 "b" 3 "c"}}"#, "map[a:2 b:3 c:]"),
    ]);
}

#[test]
fn printing() {
    check(&[
        (r#"{{print 1 2 "a" 3 .status}}|{{println "a" "b"}}"#, "1 2a3 <nil>|a b\n"),
        (r#"{{cat "a" nil 1}} {{join "-" .ports}} {{toString 1.5}}"#, "a 1 80-dns 1.5"),
        (r#"{{quote "a\n" 1}} {{squote "a"}}"#, r#""a\n" "1" 'a'"#),
        (r#"{{html "<'"}} {{js "<'"}} {{urlquery "a é/"}}"#, r"&lt;&#39; \u003C\' a+%C3%A9%2F"),
    ]);
}

#[test]
fn printf() {
    check(&[
        (r#"{{printf "%4s|%-4s|%.2s|%q|%x" "a" "b" "cde" "f" "g"}}"#, r#"   a|b   |cd|"f"|67"#),
        (r#"{{printf "%04d|%+d|%X|%b|%c|%t|%%" -5 5 255 5 65 true}}"#, "-005|+5|FF|101|A|true|%"),
        (r#"{{printf "%.1f|%e|%.3g|%v" 0.25 1.5 1234.0 1e21}}"#, "0.2|1.500000e+00|1.23e+03|1e+21"),
        (r#"{{printf "%[2]s%[1]s %T" "a" "b"}}"#, "ba string"),
        (r#"{{printf "%d %s %s" .replicas .absent}}"#, "%!d(float64=3) %!s(<nil>) %!s(MISSING)"),
        (r#"{{printf "%" 1}} {{printf "%.0T" nil}}"#, "%!(NOVERB)%!(EXTRA int=1) <nil>"),
    ]);
}
