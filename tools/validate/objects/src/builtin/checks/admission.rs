//! Webhook configurations, and the shape of admission policies and their bindings.

use jitsonnet_formats::Url;

use super::field::Field;
use super::metadata::group_and_version;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;

const CONFIGURATIONS: &str = "MutatingWebhookConfiguration ValidatingWebhookConfiguration";
const WEBHOOKS: &str = "MutatingWebhook ValidatingWebhook";
const MATCHERS: &str = "RuleWithOperations NamedRuleWithOperations";
const POLICY: &str = "ValidatingAdmissionPolicySpec";
const BINDING: &str = "ValidatingAdmissionPolicyBindingSpec";

pub const RULES: &[Row] = &[
    (CONFIGURATIONS, "webhooks", DistinctIn("name")),
    (WEBHOOKS, "name", Text(|name| domain(name, 3))),
    (WEBHOOKS, "sideEffects", OneOf(&["None", "NoneOnDryRun"])),
    (WEBHOOKS, "timeoutSeconds", Between(1, 30)),
    (WEBHOOKS, "admissionReviewVersions", Each(review_versions)),
    (WEBHOOKS, "matchConditions", Each(match_conditions)),
    ("MutatingWebhook", "reinvocationPolicy", OneOf(&["IfNeeded", "Never"])),
    (MATCHERS, "apiGroups apiVersions operations resources", Required),
    (MATCHERS, "apiGroups apiVersions operations", Each(lone_wildcard)),
    (MATCHERS, "apiVersions resources", Text(not_empty)),
    (MATCHERS, "resources", Each(resources)),
    (MATCHERS, "scope", OneOf(&["*", "Cluster", "Namespaced"])),
    ("NamedRuleWithOperations", "resourceNames", Text(path_segment)),
    ("NamedRuleWithOperations", "resourceNames", Distinct),
    ("MatchCondition AuditAnnotation", "", Whole(named_expression)),
    (POLICY, "matchConstraints", Required),
    (POLICY, "matchConstraints", Each(|matcher| matcher.get("resourceRules").require())),
    (POLICY, "matchConditions", Each(match_conditions)),
    (POLICY, "auditAnnotations", DistinctIn("key")),
    (POLICY, "auditAnnotations", MostItems(20)),
    (POLICY, "", Whole(policy)),
    ("ParamKind", "apiVersion kind", Required),
    ("ParamKind", "apiVersion", Text(api_version)),
    ("ParamKind", "kind", Text(kind_name)),
    ("Validation", "reason", OneOf(&["Forbidden", "Invalid", "RequestEntityTooLarge"])),
    ("Validation", "message", Text(one_line)),
    ("Variable", "name", Text(identifier)),
    (BINDING, "policyName validationActions", Required),
    (BINDING, "policyName", Text(subdomain)),
    (BINDING, "validationActions", Distinct),
    (BINDING, "validationActions", Each(actions)),
    ("ParamRef", "name selector", ExactlyOne),
    ("ParamRef", "name", Text(path_segment)),
    ("ParamRef", "parameterNotFoundAction", Required),
    ("ParamRef", "parameterNotFoundAction", OneOf(&["Allow", "Deny"])),
];

/// How the server reaches a webhook, whether it admits or converts.
pub const CLIENTS: &[Row] = &[
    ("WebhookClientConfig", "url service", ExactlyOne),
    ("WebhookClientConfig", "url", Text(url)),
    ("ServiceReference", "port", Between(1, 65535)),
    ("ServiceReference", "path", TextOrEmpty(service_path)),
];

fn url(text: &str) -> Verdict {
    let url = Url::parse(text).ok_or("is not a URL")?;
    ensure(url.scheme.eq_ignore_ascii_case("https"), "must start with https://")?;
    ensure(!url.host.is_empty(), "needs a host")?;
    let is_plain =
        url.user.is_none() && url.query.unwrap_or("").is_empty() && url.fragment.is_empty();
    ensure(is_plain, "must have no user, query or fragment")
}

fn service_path(path: &str) -> Verdict {
    absolute_path(path)?;
    let steps = path[1..].strip_suffix('/').unwrap_or(&path[1..]);
    let is_valid = path == "/" || steps.split('/').all(|step| subdomain(step).is_ok());
    ensure(is_valid, "must have only lowercase letters, digits, '-' and '.' between its slashes")
}

pub fn review_versions(versions: Field) {
    Distinct.check_field(versions);
    Text(dns1035_label).check_field(versions);
    let is_served = versions.has_text("v1") || versions.has_text("v1beta1");
    versions.refuse_if(!is_served, "must include v1 or v1beta1");
}

fn match_conditions(conditions: Field) {
    conditions.has_at_most(64);
    DistinctIn("name").check_field(conditions);
}

fn named_expression(owner: Field) {
    owner.get("name").has_format(qualified_name);
    owner.get("key").has_format(label_value);
}

fn lone_wildcard(list: Field) {
    list.refuse_if(list.elements().len() > 1 && list.has_text("*"), "must have nothing beside *");
}

/// As on the server, a wildcard for subresources clashes only with what follows it.
fn resources(resources: Field) {
    let positions = resources.elements().iter().enumerate().map(|(index, it)| (it.text(), index));
    let positions = resources.set_of(positions.map(|(name, index)| (name.split_once('/'), index)));
    for (index, resource) in resources.items().enumerate() {
        let Some((own, part)) = resource.text().split_once('/') else { continue };
        let is_covered = [(own, "*"), ("*", part)]
            .into_iter()
            .any(|wildcard| positions.has_any_in((Some(wildcard), 0)..(Some(wildcard), index)));
        resource.refuse_if(is_covered, "is covered by an earlier wildcard");
    }
    let is_alone = resources.elements().len() == 1;
    resources.refuse_if(!is_alone && resources.has_text("*/*"), "must have nothing beside */*");
    let last_plain = resources.items().filter(|resource| !resource.text().contains('/')).last();
    if let Some(plain) = last_plain {
        plain.refuse_if(plain.text() != "*" && resources.has_text("*"), "is covered by *");
    }
}

fn policy(spec: Field) {
    let is_empty = !spec.has("validations") && !spec.has("auditAnnotations");
    spec.refuse_if(is_empty, "needs validations or auditAnnotations");
}

fn api_version(text: &str) -> Verdict {
    let is_valid = group_and_version(text).is_some_and(|(group, version)| {
        (group.is_empty() || subdomain(group).is_ok()) && dns1035_label(version).is_ok()
    });
    ensure(is_valid, "must be a version, or a group and a version")
}

pub fn kind_name(name: &str) -> Verdict {
    let is_valid = after_mapping(name, |byte| byte.to_ascii_lowercase(), dns1035_label).is_ok();
    ensure(is_valid, "must start with a letter, and have at most 63 letters, digits and '-'")
}

fn one_line(message: &str) -> Verdict {
    ensure(!message.trim().is_empty(), "must not be blank")?;
    ensure(!message.trim().contains(['\n', '\r']), "must be one line")
}

fn identifier(name: &str) -> Verdict {
    let is_valid =
        is_made_of(name, b"_") && !name.starts_with(|first: char| first.is_ascii_digit());
    ensure(is_valid, "must have only letters, digits and '_', and not start with a digit")
}

fn actions(actions: Field) {
    actions.refuse_if(
        actions.has_text("Deny") && actions.has_text("Warn"),
        "cannot have both Deny and Warn",
    );
}
