//! Which objects a policy or a binding is for.

use std::collections::BTreeMap;

use jitsonnet_cel::Value;
use jitsonnet_objects::Kind;
use serde::Deserialize;

/// The label that every namespace has.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// The least of several answers is the answer to all of them together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    No,
    Unknown,
    Yes,
}

impl From<bool> for Answer {
    fn from(is_so: bool) -> Answer {
        if is_so { Answer::Yes } else { Answer::No }
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MatchResources {
    pub namespace_selector: Option<Selector>,
    pub object_selector: Option<Selector>,
    resource_rules: Option<Vec<Rule>>,
    exclude_resource_rules: Option<Vec<Rule>>,
    match_policy: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    operations: Vec<String>,
    api_groups: Vec<String>,
    api_versions: Vec<String>,
    resources: Vec<String>,
    resource_names: Option<Vec<String>>,
    scope: Option<String>,
}

impl Rule {
    /// With no `name`, the rule's names are left out of account.
    fn covers(&self, kind: &Kind, name: Option<&str>) -> bool {
        let lists = |list: &[String], own: &str| list.iter().any(|one| one == "*" || one == own);
        let is_own_resource = |resource: &String| {
            let resource = resource.strip_suffix("/*").unwrap_or(resource);
            resource == "*" || resource == kind.resource
        };
        let other_scope = if kind.is_namespaced { "Cluster" } else { "Namespaced" };
        let names = self.resource_names.as_deref().unwrap_or_default();
        self.resources.iter().any(is_own_resource)
            && lists(&self.operations, "CREATE")
            && lists(&self.api_groups, &kind.group)
            && lists(&self.api_versions, &kind.version)
            && self.scope.as_deref() != Some(other_scope)
            && name.is_none_or(|name| names.is_empty() || names.iter().any(|one| one == name))
    }
}

impl MatchResources {
    /// Whether [`Self::version_taken`] gives the same with any name as with none.
    pub fn goes_by_kind_alone(&self) -> bool {
        let has_names = |rule: &Rule| rule.resource_names.is_some();
        self.exclude_resource_rules.is_none()
            && !self.resource_rules.iter().flatten().any(has_names)
    }

    /// The version in which the rules take an object. `versions` are those of its kind, its own first.
    ///
    /// With no `name` it is whether they could take some object of the kind.
    pub fn version_taken<'k>(&self, versions: &'k [Kind], name: Option<&str>) -> Option<&'k Kind> {
        let (own, others) = versions.split_first()?;
        let others = if self.match_policy.as_deref() == Some("Exact") { &[] } else { others };
        let covered = |rules: &[Rule]| {
            let as_other = |rule: &Rule| others.iter().find(|other| rule.covers(other, name));
            let is_covered = rules.iter().any(|rule| rule.covers(own, name));
            is_covered.then_some(own).or_else(|| rules.iter().find_map(as_other))
        };
        if name.is_some() && self.exclude_resource_rules.as_deref().and_then(covered).is_some() {
            return None;
        }
        match self.resource_rules.as_deref() {
            None | Some([]) => Some(own),
            Some(rules) => covered(rules),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Selector {
    match_labels: Option<BTreeMap<String, Option<String>>>,
    match_expressions: Option<Vec<Requirement>>,
}

#[derive(Deserialize)]
struct Requirement {
    key: String,
    operator: String,
    values: Option<Vec<String>>,
}

impl Selector {
    pub fn selects(&self, object: Value) -> bool {
        let label = |key: &str| Ok(text_at(object, &["metadata", "labels", key]));
        self.answer(label) == Answer::Yes
    }

    /// For a namespace of which only the name is known.
    pub fn selects_namespace_named(&self, name: &str) -> Answer {
        self.answer(|key| if key == NAME_LABEL { Ok(Some(name)) } else { Err(Answer::Unknown) })
    }

    fn answer<'a>(&self, label: impl Fn(&str) -> Result<Option<&'a str>, Answer>) -> Answer {
        let test = |key: &str, holds: &dyn Fn(Option<&str>) -> bool| {
            label(key).map_or_else(|unknown| unknown, |value| holds(value).into())
        };
        let labels = self.match_labels.iter().flatten().map(|(key, wanted)| {
            test(key, &|value| value == Some(wanted.as_deref().unwrap_or_default()))
        });
        let requirements = self.match_expressions.iter().flatten().map(|requirement| {
            test(&requirement.key, &|value| {
                let is_listed =
                    requirement.values.iter().flatten().any(|one| Some(&**one) == value);
                match &*requirement.operator {
                    "In" => is_listed,
                    "NotIn" => !is_listed,
                    "Exists" => value.is_some(),
                    _ => value.is_none(),
                }
            })
        });
        labels.chain(requirements).min().unwrap_or(Answer::Yes)
    }
}

/// The string that `names` lead to, if they lead to one.
pub fn text_at<'a>(mut value: Value<'a>, names: &[&str]) -> Option<&'a str> {
    for name in names {
        let Value::Map(map) = value else { return None };
        value = map.field(name)?;
    }
    if let Value::String(text) = value { Some(text) } else { None }
}
