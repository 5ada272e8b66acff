//! A program in this process: its files, each compiled when it is first needed.

mod loader;
mod machine_code;
mod unit;
mod walk;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use jitsonnet_compiler::timings::{Count, Stage, Timings};
use jitsonnet_compiler::{Observed, Options};
use jitsonnet_launcher::imports;
use jitsonnet_launcher::process::lock;
use jitsonnet_runtime::Error;
use jitsonnet_syntax::SourceFile;
use rustc_hash::FxHashMap;

use crate::cache::{self, Cache};
use crate::importer::Importer;
pub use loader::{Rooted, Search};
use machine_code::MachineCode;
pub use unit::{Compiled, Unit};

/// How to find and compile files.
#[derive(Clone, Default)]
pub struct Configuration {
    /// Highest priority first.
    pub search_paths: Vec<PathBuf>,
    pub importer: Option<Arc<dyn Importer>>,
    pub unoptimised: bool,
    /// What the code is to report to an observer, which each evaluation then needs.
    pub observed: Option<Observed>,
    /// A pipe that has no writer yet is an error. A build tool would otherwise wait without end.
    pub refuses_idle_pipes: bool,
    pub library: Library,
    /// `None` for no cache on disk.
    pub cache: Option<cache::Settings>,
}

#[derive(Clone, Default)]
pub enum Library {
    #[default]
    Ours,
    /// `--std`: this file's fields replace ours.
    Custom(String),
    /// The same, for code given to a built executable, whose image has the file.
    CustomInImage,
}

/// The files that a program has read, and their code. Evaluations on any thread share it.
pub struct Workspace {
    pub configuration: Configuration,
    pub timings: Timings,
    cache: Option<Cache>,
    units: boxcar::Vec<Unit>,
    /// The position in `units` of each path that was tried, if the file is there.
    by_path: Mutex<FxHashMap<String, Option<usize>>>,
    /// The position in `units` of the module that starts at each address.
    by_address: Mutex<BTreeMap<usize, usize>>,
    /// What the custom importer gave for each importing file and path.
    answers: Mutex<FxHashMap<(String, String), usize>>,
    library: OnceLock<Result<Vec<Unit>, Error>>,
    machine_code: MachineCode,
}

impl Workspace {
    pub fn new(configuration: Configuration) -> Workspace {
        Workspace {
            cache: configuration.cache.clone().map(Cache::new),
            configuration,
            timings: Timings::default(),
            units: boxcar::Vec::new(),
            by_path: Mutex::default(),
            by_address: Mutex::default(),
            answers: Mutex::default(),
            library: OnceLock::new(),
            machine_code: MachineCode::default(),
        }
    }

    pub fn options(&self) -> Options {
        let &Configuration { unoptimised, observed, ref library, .. } = &self.configuration;
        let optimise = observed.map_or(!unoptimised, |observed| observed != Observed::Origins);
        Options { optimise, custom_std: !matches!(library, Library::Ours), observed }
    }

    /// A workspace with the same files at the same positions, which compiles them to report to an
    /// observer. It reads none of them again, so it serves for pipes and for files that have changed.
    pub fn observed(&self, observed: Observed) -> Workspace {
        let configuration =
            Configuration { observed: Some(observed), ..self.configuration.clone() };
        let copy = Workspace::new(configuration);
        (0..self.units.count())
            .for_each(|position| _ = copy.add(self.unit(position).source.clone()));
        lock(&copy.by_path).clone_from(&lock(&self.by_path));
        if let Some(Ok(library)) = self.library.get() {
            let units = library.iter().map(|unit| Unit::new(unit.source.clone(), true));
            _ = copy.library.set(Ok(units.collect()));
        }
        copy
    }

    pub fn unit(&self, position: usize) -> &Unit {
        &self.units[position]
    }

    /// Adds code that no import leads to.
    pub fn add(&self, source: SourceFile) -> usize {
        self.units.push_with(|position| Unit::at(position, source))
    }

    /// Two threads may read one file, and the first to arrive here wins.
    fn add_file(&self, path: String, source: Option<SourceFile>) -> Option<usize> {
        *lock(&self.by_path).entry(path).or_insert_with(|| {
            let position = self.add(source?);
            self.timings.count(Count::Files);
            Some(position)
        })
    }

    fn read_source(&self, path: &str) -> Result<Option<SourceFile>, Error> {
        match self.configuration.refuses_idle_pipes {
            true => imports::read_unless_idle(path),
            false => imports::read(path),
        }
    }

    fn read(&self, path: String) -> Result<Option<usize>, Error> {
        if let Some(&known) = lock(&self.by_path).get(&path) {
            return Ok(known);
        }
        self.timings
            .time(Stage::Read, || self.read_source(&path).map(|file| self.add_file(path, file)))
    }

    /// The file that the user named, which is not looked for in the search paths.
    pub fn open(&self, path: &str) -> Result<usize, Error> {
        if self.configuration.importer.is_some() {
            return self.find("", path, self.usual_search());
        }
        let cleaned =
            imports::candidates("", path, &[]).next().expect("there is always one place to look");
        self.read(cleaned)?
            .ok_or_else(|| Error::io(format!("cannot read {path}: there is no such file")))
    }

    /// The file that `import path` means in the file `from`.
    fn find(&self, from: &str, path: &str, search: Search) -> Result<usize, Error> {
        if let Some(importer) = &self.configuration.importer {
            return self.ask(&**importer, from, path);
        }
        let found = search.candidates(from, path).find_map(|place| self.read(place).transpose());
        found.unwrap_or_else(|| Err(imports::not_found(from, path, search.paths)))
    }

    /// The search paths of the configuration, unobserved.
    fn usual_search(&self) -> Search<'_> {
        Search { paths: &self.configuration.search_paths, observer: None }
    }

    fn ask(&self, importer: &dyn Importer, from: &str, path: &str) -> Result<usize, Error> {
        let question = (from.to_owned(), path.to_owned());
        if let Some(&known) = lock(&self.answers).get(&question) {
            return Ok(known);
        }
        let answer = jitsonnet_runtime::catch_panic(|| importer.import(from, path))
            .unwrap_or_else(|message| Err(format!("the importer panicked: {message}")));
        let found =
            answer.map_err(|cause| Error::io(format!("couldn't open import {path:?}: {cause}")))?;
        let position = self
            .add_file(found.path.clone(), Some(SourceFile::new(found.path, found.contents)))
            .expect("with an importer, no path is absent");
        lock(&self.answers).insert(question, position);
        Ok(position)
    }

    /// The files of `std`, lowest first.
    pub fn library(&self) -> Result<&[Unit], Error> {
        let library = self.library.get_or_init(|| {
            let mut files = vec![SourceFile::snippet("<std>", jitsonnet_stdlib::SOURCE.into())];
            if let Library::Custom(path) = &self.configuration.library {
                let missing = || {
                    Error::io(format!(
                        "cannot read {path}, given with --std: there is no such file"
                    ))
                };
                files.push(self.read_source(path)?.ok_or_else(missing)?);
            }
            Ok(files.into_iter().map(|file| Unit::new(file, true)).collect())
        });
        library.as_deref().map_err(Error::clone)
    }

    /// None until the library is needed.
    fn library_units(&self) -> impl Iterator<Item = &Unit> {
        self.library.get().into_iter().flatten().flatten()
    }

    fn all_units(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().map(|(_, unit)| unit).chain(self.library_units())
    }

    /// The unit whose module holds `address`.
    fn unit_at(&self, address: usize) -> Option<&Unit> {
        let nearest = lock(&self.by_address).range(..=address).next_back().map(|(_, &at)| at);
        let mut candidates =
            nearest.map(|at| self.unit(at)).into_iter().chain(self.library_units());
        candidates.find(|unit| unit.contains(address))
    }

    /// Every file read so far.
    pub fn paths_read(&self) -> Vec<PathBuf> {
        self.all_units()
            .map(|unit| &unit.source.path)
            .filter(|path| !path.is_empty())
            .map(PathBuf::from)
            .collect()
    }

    /// Saves to the cache what was compiled.
    pub fn finish(&self) {
        if let Some(cache) = &self.cache {
            self.save_machine_code(cache);
            cache.finish();
        }
    }
}

/// A command that fails has often compiled much, and must keep the cache within its size too.
impl Drop for Workspace {
    fn drop(&mut self) {
        self.finish();
    }
}
