//! What adds an API to the server: CustomResourceDefinitions, apart from their schemas, and APIServices.

use super::admission::{kind_name, review_versions};
use super::field::Field;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;

const NAMES: &str = "CustomResourceDefinitionNames";
const COLUMN: &str = "CustomResourceColumnDefinition";
const SCALE: &str = "CustomResourceSubresourceScale";
const COLUMN_FORMATS: &[&str] =
    &["byte", "date", "date-time", "double", "float", "int32", "int64", "password"];

pub const RULES: &[Row] = &[
    ("CustomResourceDefinition", "", Whole(definition)),
    ("CustomResourceDefinitionSpec", "group", Text(|group| domain(group, 2))),
    ("CustomResourceDefinitionSpec", "scope", OneOf(&["Cluster", "Namespaced"])),
    ("CustomResourceDefinitionSpec", "versions", DistinctIn("name")),
    ("CustomResourceDefinitionSpec", "versions", Each(versions)),
    (NAMES, "plural singular shortNames categories", Text(dns1035_label)),
    (NAMES, "kind listKind", Text(kind_name)),
    (NAMES, "", Whole(names)),
    ("CustomResourceDefinitionVersion", "name", Text(dns1035_label)),
    ("CustomResourceDefinitionVersion", "schema", Unchecked),
    ("CustomResourceDefinitionVersion", "selectableFields", MostItems(8)),
    (COLUMN, "type", OneOf(&["boolean", "date", "integer", "number", "string"])),
    (COLUMN, "format", OneOf(COLUMN_FORMATS)),
    (COLUMN, "jsonPath", Text(|path| ensure(path.starts_with('.'), "must start with '.'"))),
    (SCALE, "specReplicasPath", Text(|path| under(path, &[".spec."]))),
    (SCALE, "statusReplicasPath", Text(|path| under(path, &[".status."]))),
    (SCALE, "labelSelectorPath", TextOrEmpty(|path| under(path, &[".spec.", ".status."]))),
    ("CustomResourceConversion", "strategy", OneOf(&["None", "Webhook"])),
    ("CustomResourceConversion", "", Whole(conversion)),
    ("WebhookConversion", "conversionReviewVersions", Optional),
    ("WebhookConversion", "conversionReviewVersions", Each(review_versions)),
];

pub const SERVICES: &[Row] = &[
    ("APIService", "", Whole(api_service)),
    ("APIServiceSpec", "version", Required),
    ("APIServiceSpec", "group", Text(subdomain)),
    ("APIServiceSpec", "version", Text(dns1035_label)),
    ("APIServiceSpec", "groupPriorityMinimum", Between(1, 20_000)),
    ("APIServiceSpec", "versionPriority", Between(1, 1000)),
    ("APIServiceSpec", "caBundle insecureSkipTLSVerify", AtMostOne),
    ("ServiceReference", "name namespace", Required),
    ("ServiceReference", "port", Between(1, 65535)),
];

fn under(path: &str, parents: &[&str]) -> Verdict {
    ensure(
        parents.iter().any(|parent| path.starts_with(parent)),
        match parents {
            [".spec."] => "must start with .spec.",
            [".status."] => "must start with .status.",
            _ => "must start with .spec. or .status.",
        },
    )
}

fn is_named(object: Field, first: &str, group: &str) {
    let name = object.get("metadata").get("name");
    let rest = name.text().strip_prefix(first).and_then(|rest| rest.strip_prefix('.'));
    let expected = format_args!("must be {}.{}", first.escape_debug(), group.escape_debug());
    name.refuse_if(!first.is_empty() && rest != Some(group), expected);
}

fn definition(definition: Field) {
    let spec = definition.get("spec");
    let group = spec.at("group").text();
    is_named(definition, spec.at("names").at("plural").text(), group);
    spec.get("preserveUnknownFields")
        .refuse_if(true, "must be false; each schema can keep unknown fields");
    let owner = group.rmatch_indices('.').nth(1).map_or(group, |(dot, _)| &group[dot + 1..]);
    if matches!(owner, "k8s.io" | "kubernetes.io") {
        let approval =
            definition.get("metadata").get("annotations").get("api-approved.kubernetes.io");
        approval.require_if(true, format_args!("for a group under {owner}"));
        let is_valid = approval.text().starts_with("unapproved") || approval.text().contains("://");
        approval.refuse_if(!is_valid, "must be a URL, or start with 'unapproved'");
    }
}

fn names(names: Field) {
    let list = names.get("listKind");
    list.refuse_if(list.text() == names.at("kind").text(), "must differ from kind");
}

fn versions(versions: Field) {
    let stored =
        versions.elements().iter().filter(|version| version.at("storage").is_true()).count();
    versions
        .refuse_if(stored != 1, format_args!("must have one version with storage, not {stored}"));
    for version in versions.items() {
        version.get("schema").get("openAPIV3Schema").require();
        let warning = version.get("deprecationWarning");
        warning.forbid_if(!version.has("deprecated"), "unless deprecated is true");
    }
}

fn conversion(conversion: Field) {
    let is_used = conversion.at("strategy").text() == "Webhook";
    for name in ["clientConfig", "conversionReviewVersions"] {
        let field = conversion.get("webhook").get(name);
        field.require_if(is_used, "when strategy is Webhook");
        field.forbid_if(!is_used, "unless strategy is Webhook");
    }
}

fn api_service(service: Field) {
    let spec = service.get("spec");
    let version = spec.at("version").text();
    is_named(service, version, spec.at("group").text());
    spec.get("group").require_if(version != "v1", "unless version is v1");
    for name in ["caBundle", "insecureSkipTLSVerify"] {
        spec.get(name).forbid_if(!spec.has("service"), "without a service");
    }
}
