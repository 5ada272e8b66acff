//! Making an executable out of a copy of the running one.

use std::io::ErrorKind;

use jitsonnet_compiler::target;
use jitsonnet_launcher::built::own_paths;
use jitsonnet_runtime::Error;

/// A file that holds these bytes is this build of the compiler.
static MARK: &str = concat!("jitsonnet build ", env!("JITSONNET_BUILD"));

fn read_own_file() -> Result<Vec<u8>, String> {
    let (mark, mut refusal) = (std::hint::black_box(MARK).as_bytes(), None);
    for path in own_paths().filter(|path| path.is_file()) {
        match std::fs::read(&path) {
            Ok(bytes) if memchr::memmem::find(&bytes, mark).is_some() => return Ok(bytes),
            Err(cause) if cause.kind() != ErrorKind::NotFound => refusal = Some(cause.to_string()),
            _ => {}
        }
    }
    let cause = refusal.as_deref().unwrap_or("it was not found; start jitsonnet by its full path");
    Err(format!("it starts as a copy of jitsonnet's own file, which cannot be read: {cause}"))
}

/// The parts of an executable, in order: a copy of the running one with `object_file` linked in.
pub fn executable(object_file: &[u8]) -> Result<[Vec<u8>; 3], Error> {
    let assemble = || -> Result<_, Box<dyn std::error::Error>> {
        let segment = target::link(object_file)?;
        let mut runtime = read_own_file()?;
        let tail = target::attach(&mut runtime, segment.len())?;
        Ok([runtime, segment, tail])
    };
    assemble().map_err(|cause| Error::io(format!("cannot link the executable: {cause}")))
}
