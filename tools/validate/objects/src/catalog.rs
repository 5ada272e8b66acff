//! The kinds that a cluster serves.

use std::borrow::Cow;

use jitsonnet_cel::Path;
use jitsonnet_runtime::closest_name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builtin;
use crate::custom::{self, Rules};
use crate::fault::{Fault, Faults};
use crate::json::Json;
use crate::kind::{Kind, Origin, split_api_version};
use crate::openapi::{self, Served};
use crate::schema::{SchemaId, Schemas};
use crate::view::Defaults;

/// The release whose built-in kinds are bundled.
pub const KUBERNETES_VERSION: &str = "1.34";
const BUNDLED: &str = include_str!("../schemas/kubernetes.json");

#[derive(Clone)]
pub struct Catalog {
    pub(crate) schemas: Schemas,
    pub(crate) defaults: FxHashMap<SchemaId, Defaults>,
    pub(crate) rules: Rules,
    /// By the kind's name.
    kinds: FxHashMap<String, Vec<Kind>>,
    /// The groups that a cluster's own document has described.
    described: FxHashSet<String>,
}

impl Catalog {
    pub fn bundled() -> Catalog {
        let mut schemas = Schemas::default();
        let Served { kinds, .. } =
            openapi::read(BUNDLED, true, &mut schemas).expect("the bundled table is valid");
        let (defaults, rules, described) = Default::default();
        let mut catalog =
            Catalog { schemas, defaults, rules, kinds: FxHashMap::default(), described };
        catalog.add(kinds);
        catalog
    }

    /// Each group of the document takes the place of the bundled one.
    pub fn add_openapi(&mut self, text: &str) -> Result<(), String> {
        let Served { mut kinds, is_version_2 } = openapi::read(text, false, &mut self.schemas)?;
        if kinds.is_empty() {
            return Err("it has no kinds; is it the whole of a server's OpenAPI document?".into());
        }
        for Kind { group, schema, origin, .. } in &mut kinds {
            if let Origin::Custom { lacks_rules, .. } = origin {
                let (mut rules, mut faults) = (Rules::default(), Faults::default());
                rules.compile(&self.schemas, *schema, &Path::Root, &mut faults);
                // A rule may need a newer server's functions, or the defaults that version 2 lacks.
                *lacks_rules = !faults.is_empty() || (is_version_2 && rules.apply_to(*schema));
                if !is_version_2 {
                    self.rules.extend(rules);
                }
            }
            if self.described.insert(group.clone()) {
                self.kinds.values_mut().for_each(|same| same.retain(|kind| kind.group != *group));
            }
        }
        self.add(kinds);
        Ok(())
    }

    /// Adds the kinds of a `CustomResourceDefinition`, and gives what is wrong with their schemas.
    pub fn add_definition(&mut self, definition: Json) -> Faults {
        let mut faults = Faults::default();
        let kinds = custom::define(definition, &mut self.schemas, &mut self.rules, &mut faults);
        let is_built_in = |kind: &Kind| {
            self.versions(&kind.group, &kind.name).any(|known| known.origin == Origin::BuiltIn)
        };
        if let Some(first) = kinds.first().filter(|first| faults.is_empty() && !is_built_in(first))
        {
            let same = self.kinds.entry(first.name.clone()).or_default();
            same.retain(|known| known.group != first.group);
            same.extend(kinds);
        }
        faults
    }

    fn add(&mut self, kinds: Vec<Kind>) {
        for kind in kinds {
            let same = self.kinds.entry(kind.name.clone()).or_default();
            same.retain(|known| (&known.group, &known.version) != (&kind.group, &kind.version));
            same.push(kind);
        }
        let hooks = self
            .schemas
            .go_types()
            .filter_map(|(name, id)| Some((id, builtin::defaults_for(name)?)));
        self.defaults.extend(hooks);
    }

    /// Every version of a kind.
    pub fn versions<'a>(&'a self, group: &'a str, name: &str) -> impl Iterator<Item = &'a Kind> {
        self.kinds.get(name).into_iter().flatten().filter(move |kind| kind.group == group)
    }

    pub fn find(&self, api_version: &str, name: &str) -> Option<&Kind> {
        let (group, version) = split_api_version(api_version);
        self.kinds.get(name)?.iter().find(|kind| kind.group == group && kind.version == version)
    }

    /// The kind of an object. It is an error if the object names none, or one that cannot be served.
    pub fn kind_of(&self, object: Json) -> Result<Cow<'_, Kind>, Fault> {
        let text = |name| {
            object
                .text_of(name)
                .ok_or_else(|| Fault::of_field(name, "is required, as a string".into()))
        };
        let (api_version, name) = (text("apiVersion")?, text("kind")?);
        if let Some(kind) = self.find(&api_version, &name) {
            return Ok(Cow::Borrowed(kind));
        }
        if let Some(fault) = self.unserved(&api_version, &name) {
            return Err(fault);
        }
        let (group, version) = split_api_version(&api_version);
        Ok(Cow::Owned(Kind {
            group: group.to_owned(),
            version: version.to_owned(),
            resource: guess_plural(&name),
            is_namespaced: !name.starts_with("Cluster")
                || object.metadata_text("namespace").is_some(),
            name: name.into_owned(),
            origin: Origin::Undefined,
            schema: SchemaId::ANY,
        }))
    }

    /// Why no definition could make this kind right, if none could.
    fn unserved(&self, api_version: &str, name: &str) -> Option<Fault> {
        let (group, _) = split_api_version(api_version);
        let in_group = || self.kinds.values().flatten().filter(|kind| kind.group == group);
        // A custom resource's group has a dot.
        let is_built_in =
            !group.contains('.') || in_group().any(|kind| kind.origin == Origin::BuiltIn);
        let same = self.kinds.get(name).into_iter().flatten();
        let same = same.filter(|kind| is_built_in || kind.group == group);
        let mut served: Vec<_> = same.map(|kind| format!("`{}`", kind.api_version())).collect();
        served.sort();
        let message = format!("the cluster does not serve {name} in {api_version}");
        if !served.is_empty() {
            let help = Some(format!("it is served in {}", served.join(" and ")));
            return Some(Fault { help, ..Fault::of_field("apiVersion", message) });
        }
        let help = || closest_name(name, in_group().map(|kind| &*kind.name));
        is_built_in.then(|| Fault { help: help(), ..Fault::of_field("kind", message) })
    }
}

fn guess_plural(kind: &str) -> String {
    let lower = kind.to_lowercase();
    let consonant_stem =
        lower.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    match consonant_stem {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|end| lower.ends_with(end)) => lower + "es",
        None => lower + "s",
    }
}
