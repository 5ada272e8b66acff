//! Generated programs with very many parts, each of which runs once.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::case::Case;
use crate::options::Options;
use crate::programs::write_expected;

/// Gives the entry file and its value, and may write other files in the folder.
type Generate = fn(&Path) -> Result<(String, i64)>;

const CASES: [(&str, Generate); 3] = [
    ("many_imports", many_imports),
    ("many_functions", many_functions),
    ("many_traces", many_traces),
];

pub fn cases(scratch: &Path, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (name, generate) in CASES.into_iter().filter(|(name, _)| options.selects(name)) {
        let (source, value) = generate(scratch)?;
        let file = format!("{name}.jsonnet");
        fs::write(scratch.join(&file), source)?;
        cases.push(Case {
            expected: Some(write_expected(scratch, name, &value.into())?),
            ..Case::new(name, scratch, &file)
        });
    }
    Ok(cases)
}

fn many_imports(folder: &Path) -> Result<(String, i64)> {
    fs::create_dir(folder.join("parts"))?;
    let (mut source, mut sum) = (String::from("local parts = [\n"), 0);
    for part in 0..10_000 {
        let (path, name) = (format!("parts/{part}.libsonnet"), format!("service-{part}"));
        let fields =
            format!("name: '{name}', port: 8000 + {part}, host: self.name + '.example.com'");
        fs::write(folder.join(&path), format!("{{ {fields} }}\n"))?;
        writeln!(source, "  import '{path}',")?;
        sum += 8000 + part + (name + ".example.com").len() as i64;
    }
    Ok((source + "];\nstd.sum([part.port + std.length(part.host) for part in parts])\n", sum))
}

/// The digits of a function's number in base three choose its operators, so no two are alike.
fn many_functions(_: &Path) -> Result<(String, i64)> {
    let (mut source, mut sum) = (String::from("local functions = [\n"), 0);
    for function in 0..5000 {
        let (a, b) = (function % 7, 3);
        let (mut body, mut value) = (String::from("a"), a);
        for step in 0..8 {
            let (text, operand) = match step % 3 {
                0 => ("b".into(), b),
                1 => ("a".into(), a),
                _ => ((step + 2).to_string(), i64::from(step + 2)),
            };
            let (operator, result) = match function / 3_i64.pow(step) % 3 {
                0 => ('+', value + operand),
                1 => ('-', value - operand),
                _ => ('*', value * operand),
            };
            (body, value) = (format!("({body} {operator} {text})"), result);
        }
        writeln!(source, "  function(a, b) {body},")?;
        sum += value;
    }
    Ok((source + "];\nstd.sum(std.mapWithIndex(function(i, f) f(i % 7, 3), functions))\n", sum))
}

fn many_traces(_: &Path) -> Result<(String, i64)> {
    const ROWS: i64 = 20_000;
    let mut source = String::from("local rows = [\n");
    for row in 0..ROWS {
        writeln!(source, "  'row {row} of a long table',")?;
    }
    Ok((source + "];\nstd.sum([std.trace(row, 1) for row in rows])\n", ROWS))
}
