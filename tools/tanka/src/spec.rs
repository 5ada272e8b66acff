//! The settings of an environment, from `spec.json` or from an `Environment` object.

use std::collections::BTreeMap;

use jitsonnet_launcher::kubernetes::GoStruct;
use jitsonnet_launcher::process::print_to_stderr;
use serde_json::{Map, Value as Json, json};
use sha2::{Digest, Sha256};

pub type Strings = BTreeMap<String, String>;

const LABEL_DIGITS: usize = 48;

pub struct Spec {
    pub name: String,
    pub labels: Strings,
    /// For the objects that name none. If it is empty, they stay so.
    pub namespace: String,
    pub default_labels: Strings,
    pub default_annotations: Strings,
    /// The value of the label `tanka.dev/environment`, if objects are to get it.
    pub injected_label: Option<String>,
    /// What `tk.env` and a template's `env` give.
    pub json: Json,
}

impl Spec {
    /// `name` overrides that in `fields`. `entry` is the path of the entry file from the root.
    pub fn read(
        fields: &Map<String, Json>,
        name: Option<&str>,
        entry: &str,
    ) -> Result<Spec, String> {
        let whole = GoStruct::new(fields, "");
        let (metadata, spec) = (whole.inner("metadata")?, whole.inner("spec")?);
        let defaults = spec.inner("resourceDefaults")?;
        let text = |of: &GoStruct, name| Ok::<_, String>(of.string(name)?.unwrap_or("").to_owned());
        let name = name.map_or(text(&metadata, "name")?, str::to_owned);
        let mut labels = metadata.string_map("labels")?;
        let mut namespace = spec.string("namespace")?.unwrap_or("default");
        let mut server = text(&spec, "apiServer")?;

        let mut is_old = false;
        let mut old = |name, new, is_needed: bool| {
            let value = if is_needed { whole.string(name)? } else { None };
            if value.is_some() {
                is_old = true;
                print_to_stderr(&format!(
                    "warning: {entry}: `{name}` is deprecated; use `{new}`\n"
                ));
            }
            Ok::<_, String>(value)
        };
        namespace = old("namespace", "spec.namespace", namespace.is_empty())?.unwrap_or(namespace);
        server.extend(old("server", "spec.apiServer", server.is_empty())?);
        let team = old("team", "metadata.labels.team", !labels.contains_key("team"))?;
        labels.extend(team.map(|team| ("team".to_owned(), team.to_owned())));
        // Tanka leaves out these last two steps for settings in the old form, which shows in the label.
        let file = if is_old { &text(&metadata, "namespace")? } else { entry };
        if !is_old && !server.is_empty() && server.rfind("://").is_none_or(|at| at == 0) {
            server.insert_str(0, "https://");
        }

        let (default_labels, default_annotations) =
            (defaults.string_map("labels")?, defaults.string_map("annotations")?);
        let injects = spec.boolean("injectLabels")?.unwrap_or(false);
        let label_fields = spec.strings("tankaEnvLabelFromFields")?;
        let mut json = json!({
            "apiVersion": whole.string("apiVersion")?.unwrap_or("tanka.dev/v1alpha1"),
            "kind": whole.string("kind")?.unwrap_or("Environment"),
            "metadata": { "name": name, "namespace": file, "labels": labels },
            "spec": {
                "apiServer": server,
                "contextNames": spec.strings("contextNames")?,
                "namespace": namespace,
                "diffStrategy": text(&spec, "diffStrategy")?,
                "applyStrategy": text(&spec, "applyStrategy")?,
                "injectLabels": injects,
                "tankaEnvLabelFromFields": label_fields,
                "resourceDefaults": { "annotations": default_annotations, "labels": default_labels },
                "expectVersions": { "tanka": text(&spec.inner("expectVersions")?, "tanka")? },
                "exportJsonnetImplementation": text(&spec, "exportJsonnetImplementation")?,
            },
        });
        let injected_label = injects.then(|| label_of(&json, &label_fields)).transpose()?;
        omit_empty(&mut json);
        let namespace = namespace.to_owned();
        Ok(Spec {
            name,
            labels,
            namespace,
            default_labels,
            default_annotations,
            injected_label,
            json,
        })
    }
}

/// Go's `omitempty`, which most of Tanka's fields have.
fn omit_empty(settings: &mut Json) {
    let sections: [(&str, &[&str]); 4] = [
        ("/metadata", &[]),
        ("/spec/resourceDefaults", &[]),
        ("/spec/expectVersions", &[]),
        ("/spec", &["namespace", "resourceDefaults", "expectVersions"]),
    ];
    let empty = [json!(""), json!(false), json!([]), json!({})];
    for (section, always) in sections {
        let fields = settings.pointer_mut(section).and_then(Json::as_object_mut);
        let fields = fields.expect("the section was just written");
        fields.retain(|name, value| always.contains(&&**name) || !empty.contains(value));
    }
}

fn label_of(settings: &Json, paths: &[String]) -> Result<String, String> {
    let value_at = |path: &str| {
        let (mut value, mut parent) = (settings, "");
        for name in path.strip_prefix('.').unwrap_or(path).split('.') {
            let fields = value.as_object()?;
            value = match parent {
                // Tanka takes any entry of these. Its result is certain only if there is one.
                "labels" | "annotations" if fields.len() == 1 => fields.values().next(),
                _ => fields.get(name),
            }?;
            parent = name;
        }
        value.as_str().map(str::to_owned).or(value.as_bool().map(|flag| flag.to_string()))
    };
    let paths: Vec<&str> = match paths {
        [] => vec![".metadata.name", ".metadata.namespace"],
        _ => paths.iter().map(String::as_str).collect(),
    };
    let values = paths.iter().map(|path| {
        value_at(path)
            .ok_or_else(|| format!("spec.tankaEnvLabelFromFields: there is no string at {path}"))
    });
    let digest = Sha256::digest(values.collect::<Result<Vec<_>, _>>()?.join(":"));
    Ok(format!("{digest:.LABEL_DIGITS$x}"))
}
