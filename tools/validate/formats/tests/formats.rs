use jitsonnet_formats::{
    Date, Quantity, duration_text, names, parse_duration, parse_time, time_text,
};

fn quantity(text: &str) -> Quantity {
    Quantity::parse(text).unwrap()
}

#[test]
fn quantities_are_written_as_the_server_writes_them() {
    let cases = "0.5=500m 1024Mi=1Gi 1.5Gi=1536Mi 1000=1k 1e3=1e3 12e4=120e3 0.1n=1n 1e-12=1e-9 +1=+1 1.500=1.500 \
        1.50=1500m 0Gi=0 0.5Ki=512 0.0001Ki=102400u 100Ei=9223372036854775807 -0.25=-250m 1.1Ki=1126400m Mi=0";
    for (text, canonical) in cases.split(' ').filter_map(|case| case.split_once('=')) {
        assert_eq!(quantity(text).to_string(), canonical, "{text}");
    }
    for text in ["", "1 Gi", "1K", "1gi", "1e", "1.2.3", "1GB", "one", "Ei", "1e1.5"] {
        assert!(Quantity::parse(text).is_err(), "{text}");
    }
}

#[test]
fn quantities_of_any_size_compare_and_add() {
    let ascending = [
        "-1e2000000000",
        "-1Ki",
        "-1k",
        "0",
        "1e-2000000000",
        "999m",
        "1",
        "1G",
        "1Gi",
        "1e2000000000",
    ];
    for (position, smaller) in ascending.iter().enumerate() {
        for larger in &ascending[position + 1..] {
            assert!(quantity(smaller) < quantity(larger), "{smaller} < {larger}");
            assert_eq!((quantity(larger) - quantity(smaller)).sign(), 1, "{larger} - {smaller}");
        }
    }
    assert_eq!((quantity("1Gi") + quantity("512Mi")).to_string(), "1536Mi");
    assert_eq!(quantity("1500u").rounded_up_to_milli().to_string(), "2m");
    assert_eq!(
        (quantity("1000m").as_integer(), quantity("1000m").exact_integer()),
        (None, Some(1))
    );
}

#[test]
fn durations_are_read_and_written() {
    for (text, canonical) in
        [("90m", "1h30m0s"), ("-1.5s", "-1.5s"), (".5ms", "500µs"), ("0", "0s"), ("61s", "1m1s")]
    {
        assert_eq!(parse_duration(text).map(duration_text).as_deref(), Some(canonical));
    }
    for text in ["", "1", "1d", "s", ".s", "1.2.3s", "1h-1m", "1 s", "2562048h"] {
        assert_eq!(parse_duration(text), None, "{text}");
    }
}

#[test]
fn times_are_read_and_written() {
    let canonical =
        |text| parse_time(text).map(|(seconds, nanoseconds)| time_text(seconds, nanoseconds));
    assert_eq!(parse_time("1970-01-02T00:00:00.25Z"), Some((86_400, 250_000_000)));
    assert_eq!(
        canonical("2024-03-01T00:30:00.10+01:00").as_deref(),
        Some("2024-02-29T23:30:00.1Z")
    );
    for text in [
        "2023-02-29T00:00:00Z",
        "2024-00-10T00:00:00Z",
        "2024-01-01T24:00:00Z",
        "2024-01-01T00:00:00",
        "é",
    ] {
        assert_eq!(parse_time(text), None, "{text}");
    }
    for days in (-720_000..2_933_000).step_by(13) {
        assert_eq!(Date::at(days * 86_400).days(), days);
    }
}

#[test]
fn names_follow_their_rules() {
    assert!(names::dns1123_label("1-a").is_ok() && names::dns1035_label("1-a").is_err());
    assert!(names::dns1123_subdomain("a.b").is_ok() && names::dns1123_subdomain("a..b").is_err());
    assert!(names::dns1123_label_prefix("web-").is_ok() && names::dns1123_label("web-").is_err());
    assert!(names::qualified_name("a.io/B_c").is_ok() && names::qualified_name("A.io/b").is_err());
    assert!(names::label_value("").is_ok() && names::label_value(&"a".repeat(64)).is_err());
}
