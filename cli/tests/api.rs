//! The Rust API: one compiled program, many evaluations.

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use jitsonnet::{Compiler, Imported, Importer, Program};
use serde_json::json;

fn compile(code: &str) -> Program {
    Compiler::new().snippet("main.jsonnet", code).unwrap()
}

#[test]
fn two_evaluations_of_one_program_overlap_and_share_nothing() {
    static BOTH_RUNNING: Barrier = Barrier::new(2);
    let program = &compile(
        "local base = { id: std.extVar('id'), tag: 'tag-' + self.id };
         local churn(n) = std.foldl(function(sum, i) sum + std.length((base { n: i }).tag), std.range(1, n), 0);
         [base.tag, std.native('meet')(), churn(300000), std.native('meet')(), base.tag]",
    );
    let evaluate = |id: &str| {
        let meet = |_: &[serde_json::Value]| {
            BOTH_RUNNING.wait();
            Ok(json!(false))
        };
        program.evaluation().ext_str("id", id).native("meet", &[], meet).to_value().unwrap()
    };
    std::thread::scope(|threads| {
        let other = threads.spawn(|| evaluate("bb"));
        assert_eq!(evaluate("a"), json!(["tag-a", false, 1500000, false, "tag-a"]));
        assert_eq!(other.join().unwrap(), json!(["tag-bb", false, 1800000, false, "tag-bb"]));
    });
}

#[test]
fn an_error_leaves_no_mark_on_the_next_evaluation() {
    let program =
        compile("local x = if std.extVar('fail') then error 'no' else 1; { a: x, b: self.a }");
    let evaluate = |fail| program.evaluation().ext_code("fail", fail).to_value();
    assert_eq!(evaluate("true").unwrap_err().message(), "no");
    assert_eq!(evaluate("false").unwrap(), json!({ "a": 1, "b": 1 }));
}

#[test]
fn a_static_error_has_its_place() {
    let Err(error) = Compiler::new().snippet("bad.jsonnet", "[\n  missing]") else {
        panic!("it compiled")
    };
    let frame = &error.frames()[0];
    assert_eq!(error.message(), "Unknown variable: missing");
    assert_eq!(
        (frame.file(), frame.line(), frame.column()),
        (Some("bad.jsonnet"), Some(2), Some(3))
    );
}

#[test]
fn an_importer_is_asked_once_and_may_panic() {
    static QUESTIONS: AtomicUsize = AtomicUsize::new(0);
    struct Counting;
    impl Importer for Counting {
        fn import(&self, from: &str, path: &str) -> Result<Imported, String> {
            assert_ne!(path, "panic");
            QUESTIONS.fetch_add(1, Ordering::Relaxed);
            Ok(Imported::new(format!("bundle/{path}"), format!("[std.thisFile, '{from}']")))
        }
    }
    let code = "function(bad) if bad then import 'panic' else import 'lib'";
    let program = Compiler::new().importer(Counting).snippet("main", code).unwrap();
    let evaluate = |bad| program.evaluation().tla_code("bad", bad).to_value();
    let error = evaluate("true").unwrap_err();
    assert!(error.message().contains("the importer panicked: assertion"), "{error}");
    for _ in 0..3 {
        assert_eq!(evaluate("false").unwrap(), json!(["bundle/lib", "main"]));
    }
    assert_eq!(QUESTIONS.load(Ordering::Relaxed), 1);
}

#[test]
fn a_result_comes_as_json_yaml_or_a_value() {
    let program = compile("{ a: [1, 0.5] }");
    let json = "{\n   \"a\": [\n      1,\n      0.5\n   ]\n}\n";
    assert_eq!(program.evaluation().to_json().unwrap(), json);
    assert_eq!(program.evaluation().to_yaml().unwrap(), "a:\n- 1\n- 0.5\n");
    assert_eq!(program.evaluation().to_value().unwrap(), serde_json::json!({ "a": [1, 0.5] }));
}

#[test]
fn a_panic_in_a_callback_becomes_an_error() {
    let program = compile("std.native('f')()");
    let error = program.evaluation().native("f", &[], |_| panic!("no")).to_json().unwrap_err();
    assert_eq!(error.message(), "native function f panicked: no");

    let program = compile("std.trace('no', 1)");
    let error = program.evaluation().on_trace(|line| panic!("{line}")).to_json().unwrap_err();
    assert!(error.message().starts_with("the receiver of std.trace panicked: TRACE:"), "{error}");
}

#[test]
fn an_evaluation_stops_at_a_deadline_or_a_flag_and_the_program_lives_on() {
    let program = compile(
        "function(end) local f(n) = if n == end then n else f(n + 1) tailstrict; std.trace('started', f)(0)",
    );
    let endless = || program.evaluation().tla_code("end", "-1");
    let error =
        endless().on_trace(|_| ()).timeout(Duration::from_millis(50)).to_json().unwrap_err();
    assert!(error.message().ends_with("limit of 50ms"), "{error}");

    let (stop, (started, has_started)) = (&AtomicBool::new(false), std::sync::mpsc::channel());
    let error = std::thread::scope(|threads| {
        threads.spawn(move || has_started.recv().map(|()| stop.store(true, Ordering::Relaxed)));
        endless()
            .on_trace(move |_| started.send(()).unwrap())
            .stop_when(stop)
            .to_json()
            .unwrap_err()
    });
    assert_eq!(error.message(), "the evaluation was stopped");

    let finite = program.evaluation().tla_code("end", "3").on_trace(|_| ());
    assert_eq!(finite.timeout(Duration::MAX).to_json().unwrap(), "3\n");
}

#[cfg(target_os = "linux")]
fn resident_kilobytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("RssAnon:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_over_many_evaluations() {
    // The other tests would disturb the measurement, so it runs in a process of its own.
    if std::env::var_os("MEASURING").is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let output = alone.env("MEASURING", "1").arg("memory_stays_flat").output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(report.contains("1 passed"), "{report}");
    }
    let program = compile(
        "function(n) { text: std.manifestJson({
           rows: ['%05d' % i for i in std.range(1, 50)],
           z: if n % 2 == 0 then n else error 'odd ' + n,
         }) }",
    );
    let evaluate = |turns: std::ops::Range<u32>| {
        for n in turns {
            let result =
                program.evaluation().tla_code("n", format!("std.length([]) + {n}")).to_json();
            assert_eq!(result.is_ok(), n % 2 == 0);
        }
    };
    evaluate(0..500);
    let before = resident_kilobytes();
    evaluate(500..10_500);
    let after = resident_kilobytes();
    assert!(after < before + 256, "it grew from {before} kB to {after} kB");
}

#[test]
fn this_file_names_a_variable() {
    let code = "function(a) [std.thisFile, std.extVar('x'), a]";
    let program = Compiler::new().snippet("main", code).unwrap();
    let evaluation =
        program.evaluation().ext_code("x", "std.thisFile").tla_code("a", "std.thisFile");
    assert_eq!(evaluation.to_value().unwrap(), json!(["main", "<extvar:x>", "<top-level-arg:a>"]));
}
