//! Making an executable: finding a file that holds the runtime, and adding the program to a copy.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jitsonnet_compiler::target::{self, Cpu};
use jitsonnet_launcher::built::own_paths;
use jitsonnet_runtime::Error;

use super::Product;

/// A file that holds these bytes was made from the same sources as this compiler.
pub const MARK: &str = concat!("jitsonnet build ", env!("JITSONNET_BUILD"));
const RUNTIMES_VARIABLE: &str = "JITSONNET_RUNTIMES";
const LARGEST_RUNTIME: u64 = 1 << 30;

/// An executable that a program can be added to.
pub struct Runtime {
    path: PathBuf,
    bytes: Vec<u8>,
    product: Product,
}

/// Why none of some files would do, unless none of them is there.
type Refusal = Option<String>;

impl Runtime {
    /// `jitsonnet` itself, unless the product is small.
    pub fn find(product: Product) -> Result<Runtime, Error> {
        if product.is_small {
            let places = places_of_small(product.cpu);
            return Runtime::first(places.iter().cloned(), product)
                .map_err(|refusal| lacks_small(product.cpu, &places, refusal));
        }
        Runtime::first(own_paths(), product).map_err(|refusal| {
            let cause = refusal.as_deref().unwrap_or("it was not found");
            let message = format!(
                "cannot link the executable: it starts as a copy of jitsonnet's own file, which \
                 cannot be read: {cause}"
            );
            Error { help: Some("start jitsonnet by its full path".into()), ..Error::io(message) }
        })
    }

    fn first(places: impl Iterator<Item = PathBuf>, product: Product) -> Result<Runtime, Refusal> {
        let is_plausible = |path: &PathBuf| {
            path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_RUNTIME)
        };
        let (mark, mut refusal) = (std::hint::black_box(MARK).as_bytes(), None);
        for path in places.filter(is_plausible) {
            let cause = match std::fs::read(&path) {
                Ok(bytes) if memchr::memmem::find(&bytes, mark).is_some() => {
                    return Ok(Runtime { path, bytes, product });
                }
                Ok(_) => "it does not belong to this version of jitsonnet".to_owned(),
                Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
                Err(cause) => cause.to_string(),
            };
            refusal.get_or_insert(format!("{}: {cause}", path.display()));
        }
        Err(refusal)
    }

    pub fn is_static(&self) -> bool {
        target::is_static(&self.bytes)
    }

    /// The parts of an executable, in order: this one with `object_file` linked in.
    pub fn with_program(self, object_file: &[u8]) -> Result<[Vec<u8>; 3], Error> {
        let Runtime { path, mut bytes, product: Product { cpu, is_small } } = self;
        let assemble = || -> Result<_, Box<dyn std::error::Error>> {
            let segment = target::link(object_file, cpu)?;
            let tail = target::attach(&mut bytes, segment.len(), cpu)?;
            Ok([bytes, segment, tail])
        };
        assemble().map_err(|cause| Error {
            help: is_small.then(how_to_get_runtimes),
            ..Error::io(format!("cannot link the program with {}: {cause}", path.display()))
        })
    }
}

/// Where a release archive, an install under a prefix, and cargo put the small runtime.
fn places_of_small(cpu: Cpu) -> Vec<PathBuf> {
    if let Some(folder) = std::env::var_os(RUNTIMES_VARIABLE).filter(|folder| !folder.is_empty()) {
        return vec![Path::new(&folder).join(cpu.linux_name())];
    }
    let mut places = Vec::new();
    for own in own_paths().filter_map(|path| path.canonicalize().ok()) {
        let mut above = own.ancestors().skip(1);
        let Some(folder) = above.next() else { continue };
        let prefix = above.next().unwrap_or(folder);
        let released = [folder.join("runtimes"), prefix.join("lib/jitsonnet/runtimes")];
        let is_native = cpu == Cpu::HOST && cfg!(target_os = "linux");
        let compiled = is_native.then(|| folder.join("jitsonnet-small"));
        for place in released.map(|at| at.join(cpu.linux_name())).into_iter().chain(compiled) {
            if !places.contains(&place) {
                places.push(place);
            }
        }
    }
    places
}

fn lacks_small(cpu: Cpu, places: &[PathBuf], refusal: Refusal) -> Error {
    let cause = refusal.unwrap_or_else(|| {
        let places = places.iter().map(|place| format!("\n  {}", place.display()));
        format!("it is not installed. It was looked for at:{}", places.collect::<String>())
    });
    let message = format!("--small needs the runtime for {}, but {cause}", cpu.linux_name());
    Error { help: Some(how_to_get_runtimes()), ..Error::io(message) }
}

fn how_to_get_runtimes() -> String {
    format!(
        "unpack a release archive of jitsonnet {}, or make one from your checkout with .ci/dist. \
         Then use its jitsonnet, copy its `runtimes` folder beside this one, or set \
         {RUNTIMES_VARIABLE} to that folder",
        env!("CARGO_PKG_VERSION")
    )
}
