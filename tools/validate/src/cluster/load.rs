//! Reading what the user has said of the cluster. Each fault in that is reported here, once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bumpalo::Bump;
use jitsonnet_launcher::process::{self, print_to_stderr};
use jitsonnet_objects::{Catalog, Creation, Fault, Faults, Json, Kind, Origin, split_api_version};
use jitsonnet_runtime::Error;

use super::parameters::{ByName, Parameters, Stored};
use super::{Cluster, Description, Enforced, Namespaces, copy_of, is_definition, is_of_kind};
use crate::input::{Input, Opened, Reader, Source};
use crate::policy::{BINDING, Binding, GROUP, POLICY, ParamKind, Policy};
use crate::report::{count, report_faults};

/// An object among the policies.
#[derive(Clone, Copy)]
struct Given<'a> {
    source: &'a Source<'a>,
    /// Among the objects of that source.
    position: usize,
    json: Json<'a>,
}

struct Loader<'a> {
    all: Vec<Given<'a>>,
    catalog: Catalog,
    namespace: &'a str,
    faults: Vec<(Given<'a>, Faults)>,
}

fn warn(message: &str) {
    print_to_stderr(&format!("warning: {message}\n"));
}

impl Cluster {
    pub fn load(reader: Reader, description: &Description) -> Result<Cluster, Error> {
        let mut catalog = Catalog::bundled();
        for path in &description.openapi {
            catalog.add_openapi(&Reader::text(path)?).map_err(|cause| {
                Error::io(format!("cannot use {} as an OpenAPI document: {cause}", path.display()))
            })?;
        }
        let sources = read(reader, &description.contents)?;
        let all = sources.iter().flat_map(|source| {
            let given =
                move |(position, found)| Given { source, position, json: source.json_of(found) };
            source.objects.iter().enumerate().map(given)
        });
        let namespace = &description.namespace;
        let loader = Loader { all: all.collect(), catalog, namespace, faults: Vec::new() };
        if loader.all.is_empty() && !description.contents.is_empty() {
            return Err(Error::io("--policy names no Kubernetes object, so nothing was validated"));
        }
        loader.finish()
    }
}

fn read<'a>(reader: Reader<'a>, inputs: &[Input]) -> Result<Vec<Source<'a>>, Error> {
    let (mut sources, mut failures) = (Vec::new(), 0);
    for opened in reader.open_all(inputs) {
        match opened.and_then(Opened::into_sources) {
            Ok(more) => sources.extend(more),
            Err(error) => {
                process::report(&error, reader.max_trace());
                failures += 1;
            }
        }
    }
    if failures > 0 {
        let files = count(failures, "file");
        return Err(Error::io(format!(
            "{files} of --policy cannot be read, so nothing was validated"
        )));
    }
    Ok(sources)
}

impl<'a> Loader<'a> {
    fn finish(mut self) -> Result<Cluster, Error> {
        for given in self.select(is_definition) {
            let faults = self.catalog.add_definition(given.json);
            self.note(given, Err::<(), _>(faults));
        }
        self.check_kinds();
        let (namespaces, policies) = (self.namespaces(), self.policies());
        if !self.faults.is_empty() {
            self.faults.sort_by_key(|(given, _)| (given.source.name.clone(), given.position));
            let objects = count(self.faults.len(), "object");
            for same in
                self.faults.chunk_by_mut(|one, other| std::ptr::eq(one.0.source, other.0.source))
            {
                let source = same[0].0.source;
                report_faults(
                    source,
                    same.iter_mut().map(|(given, faults)| (given.position, std::mem::take(faults))),
                );
            }
            return Err(Error::io(format!(
                "the server would refuse {objects} of --policy, so nothing was validated"
            )));
        }
        self.warn_of_unused(&policies);
        Ok(Cluster {
            catalog: self.catalog,
            policies,
            namespaces,
            namespace: self.namespace.to_owned(),
        })
    }

    fn select(&self, is_wanted: impl Fn(Json) -> bool) -> Vec<Given<'a>> {
        self.all.iter().copied().filter(|given| is_wanted(given.json)).collect()
    }

    fn note<T>(&mut self, given: Given<'a>, result: Result<T, Faults>) -> Option<T> {
        result
            .map_err(|faults| self.faults.extend((!faults.is_empty()).then_some((given, faults))))
            .ok()
    }

    fn check(&self, given: Given, kind: &Kind) -> Result<(), Faults> {
        let (catalog, namespace, arena) = (&self.catalog, self.namespace, &Bump::new());
        Creation { catalog, kind, json: given.json, namespace, arena }.check().map(drop)
    }

    /// A misspelt policy must not be passed over, and neither must one that we cannot apply.
    fn check_kinds(&mut self) {
        for given in self.all.clone() {
            let (kind, name) = (given.json.text_of("kind"), given.json.metadata_text("name"));
            let (kind, name) = (kind.unwrap_or_default(), name.unwrap_or_default());
            let is_foreign =
                kind.starts_with("Mutating") || kind == "ValidatingWebhookConfiguration";
            if is_foreign && is_in_group(given.json, GROUP, &kind) {
                warn(&format!("the {kind} {name:?} is not applied"));
                continue;
            }
            let checked = self.catalog.kind_of(given.json).and_then(|own| {
                match (own.name == POLICY || own.name == BINDING) && own.group != GROUP {
                    true => Err(Fault::of_field("apiVersion", format!("must be {GROUP}/v1"))),
                    false => Ok(()),
                }
            });
            self.note(given, checked.map_err(Faults::from));
        }
    }

    /// Such as the policies of another tool, which the user may believe to be applied.
    fn warn_of_unused(&self, policies: &[Enforced]) {
        let parameters = policies.iter().filter_map(|one| one.policy.param_kind.as_ref());
        let mut used: BTreeSet<_> = parameters.map(|own| &*own.kind).collect();
        used.extend(["CustomResourceDefinition", "Namespace"]);
        let kinds = self.all.iter().filter_map(|given| self.catalog.kind_of(given.json).ok());
        let unused = kinds.filter(|kind| kind.group != GROUP && !used.contains(&*kind.name));
        for kind in unused.map(|kind| kind.name.clone()).collect::<BTreeSet<_>>() {
            warn(&format!("--policy has objects of the kind {kind:?}, which no policy uses"));
        }
    }

    fn namespaces(&mut self) -> Namespaces {
        let mut namespaces = Namespaces::default();
        for given in self.select(|object| is_of_kind(object, "v1", "Namespace")) {
            let checked =
                self.catalog.find("v1", "Namespace").map_or(Ok(()), |kind| self.check(given, kind));
            if self.note(given, checked).is_some() {
                let name = given.json.metadata_text("name").unwrap_or_default();
                namespaces.insert(name.into_owned(), copy_of(given.json));
            }
        }
        namespaces
    }

    /// Older versions of the two kinds, which a cluster's OpenAPI may serve, have the same fields.
    fn read_each<T>(&mut self, kind: &str, read: fn(Json) -> Result<T, Faults>) -> Vec<T> {
        let api_version = format!("{GROUP}/v1");
        let all = self.select(|object| is_in_group(object, GROUP, kind));
        let read_one = |given: Given<'a>| {
            let checked = self
                .catalog
                .find(&api_version, kind)
                .map_or(Ok(()), |kind| self.check(given, kind));
            self.note(given, checked.and_then(|()| read(given.json)))
        };
        all.into_iter().filter_map(read_one).collect()
    }

    /// Of two objects with one name the later counts, as when both are applied.
    fn policies(&mut self) -> Vec<Enforced> {
        let policies = self.read_each(POLICY, Policy::compile).into_iter();
        let mut policies: BTreeMap<_, _> = policies.map(|one| (one.name.clone(), one)).collect();
        let bindings = self.read_each(BINDING, Binding::read).into_iter();
        let bindings: BTreeMap<_, _> = bindings.map(|one| (one.name.clone(), one)).collect();
        if !self.faults.is_empty() {
            return Vec::new();
        }
        for (name, binding) in bindings {
            match policies.get_mut(&binding.policy_name) {
                Some(policy) => policy.bindings.push(binding),
                None => warn(&format!(
                    "the binding {name:?} does nothing, because the policy {:?} was not given",
                    binding.policy_name
                )),
            }
        }
        let (mut enforced, mut by_kind) = (Vec::new(), BTreeMap::new());
        for (name, policy) in policies {
            if policy.bindings.is_empty() {
                warn(&format!("the policy {name:?} does nothing, because it has no binding"));
                continue;
            }
            let parameters = policy.param_kind.as_ref().map(|kind| {
                by_kind.entry(kind.clone()).or_insert_with(|| self.parameters(kind)).clone()
            });
            enforced.push(Enforced { policy, parameters });
        }
        enforced
    }

    fn parameters(&mut self, ParamKind { api_version, kind }: &ParamKind) -> Parameters {
        let (group, version) = split_api_version(api_version);
        let all = self.select(|object| is_in_group(object, group, kind));
        let is_namespaced = match self.catalog.find(api_version, kind) {
            Some(kind) => kind.is_namespaced,
            None if all.is_empty() => {
                return Parameters::Unserved(format!("{group}/{version}, Kind={kind}"));
            }
            None => all.iter().any(|given| given.json.metadata_text("namespace").is_some()),
        };
        let mut objects = ByName::new();
        for given in all {
            let stored = self.stored(given, is_namespaced);
            let Some(stored) = self.note(given, stored) else { continue };
            let namespace = given.json.metadata_text("namespace").unwrap_or(self.namespace.into());
            let namespace = if is_namespaced { namespace.into_owned() } else { String::new() };
            let name = given.json.metadata_text("name").unwrap_or_default().into_owned();
            objects.entry(namespace).or_default().insert(name, stored);
        }
        Parameters::Served { is_namespaced, objects: Arc::new(objects) }
    }

    fn stored(&self, given: Given, is_namespaced: bool) -> Result<Stored, Faults> {
        let mut kind = self.catalog.kind_of(given.json).map_err(Faults::from)?.into_owned();
        if kind.origin == Origin::Undefined {
            kind.is_namespaced = is_namespaced;
        }
        self.check(given, &kind)?;
        Ok(Stored { kind, json: copy_of(given.json) })
    }
}

fn is_in_group(object: Json, group: &str, kind: &str) -> bool {
    object.text_of("kind").is_some_and(|own| own == kind)
        && object.text_of("apiVersion").is_some_and(|own| split_api_version(&own).0 == group)
}
