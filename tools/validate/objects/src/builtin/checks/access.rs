//! Who may ask what of the server: roles, certificates and flow control.

use super::field::Field;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;

const RBAC_GROUP: &[&str] = &["rbac.authorization.k8s.io"];

pub const RBAC: &[Row] = &[
    ("Role", "rules", Each(rules_in_namespace)),
    ("PolicyRule", "", Whole(policy_rule)),
    ("AggregationRule", "clusterRoleSelectors", Required),
    ("ClusterRoleBinding", "", Whole(cluster_binding)),
    ("RoleRef", "apiGroup", OneOf(RBAC_GROUP)),
    ("RoleRef", "kind", OneOf(&["ClusterRole", "Role"])),
    ("RoleRef", "name", Text(path_segment)),
    ("Subject", "kind", OneOf(&["Group", "ServiceAccount", "User"])),
    ("Subject", "", Whole(subject)),
];

pub const CERTIFICATES: &[Row] = &[
    ("CertificateSigningRequestSpec", "usages", Required),
    ("CertificateSigningRequestSpec", "usages", Distinct),
    ("CertificateSigningRequestSpec", "signerName", Text(signer)),
    ("CertificateSigningRequestSpec", "expirationSeconds", AtLeast(600)),
];

pub const FLOW_CONTROL: &[Row] = &[
    ("FlowSchemaSpec", "matchingPrecedence", Between(1, 10_000)),
    ("FlowDistinguisherMethod", "type", OneOf(&["ByNamespace", "ByUser"])),
    ("PriorityLevelConfigurationReference", "name", Text(subdomain)),
    ("PolicyRulesWithSubjects", "", Whole(flow_rules)),
    ("Subject", "kind", OneOf(&["Group", "ServiceAccount", "User"])),
    ("Subject", "", Whole(flow_subject)),
    ("ServiceAccountSubject", "namespace", Text(label)),
    ("ResourcePolicyRule NonResourcePolicyRule", "verbs", OneOf(VERBS)),
    ("ResourcePolicyRule", "", Whole(flow_namespaces)),
    ("PriorityLevelConfigurationSpec", "type", OneOf(&["Exempt", "Limited"])),
    (
        "PriorityLevelConfigurationSpec",
        "",
        Whole(|it| it.get("limited").goes_with(it, "type", "Limited")),
    ),
    ("PriorityLevelConfigurationSpec", "limited exempt", AtMostOne),
    (LIMITED, "lendablePercent", Between(0, 100)),
    (LIMITED, "nominalConcurrencyShares borrowingLimitPercent", AtLeast(0)),
    ("LimitResponse", "type", OneOf(&["Queue", "Reject"])),
    ("LimitResponse", "", Whole(|it| it.get("queuing").goes_with(it, "type", "Queue"))),
    ("QueuingConfiguration", "queues handSize queueLengthLimit", AtLeast(1)),
    ("QueuingConfiguration", "", Whole(hand_size)),
];

const LIMITED: &str = "LimitedPriorityLevelConfiguration";
const VERBS: &[&str] = &[
    "*",
    "create",
    "delete",
    "deletecollection",
    "get",
    "list",
    "patch",
    "proxy",
    "update",
    "watch",
];

fn rules_in_namespace(rules: Field) {
    rules.items().for_each(|rule| rule.get("nonResourceURLs").forbid_if(true, "in a Role"));
}

fn policy_rule(rule: Field) {
    let is_for_urls = rule.has("nonResourceURLs");
    for name in ["apiGroups", "resources", "resourceNames"] {
        rule.get(name).forbid_if(is_for_urls, "beside nonResourceURLs");
    }
    rule.get("apiGroups")
        .require_if(!is_for_urls, r#"in a rule for resources; the core group is """#);
    rule.get("resources").require_if(!is_for_urls, "in a rule without nonResourceURLs");
}

fn cluster_binding(binding: Field) {
    binding.get("roleRef").get("kind").is_one_of(&["ClusterRole"]);
    for subject in binding.each("subjects") {
        let is_account = subject.at("kind").text() == "ServiceAccount";
        subject.get("namespace").require_if(is_account, "in a ClusterRoleBinding");
    }
}

fn subject(subject: Field) {
    if subject.at("kind").text() == "ServiceAccount" {
        subject.get("name").has_format(subdomain);
        subject.get("apiGroup").forbid_if(true, "for a ServiceAccount");
    } else {
        subject.get("apiGroup").is_one_of(RBAC_GROUP);
    }
}

fn signer(name: &str) -> Verdict {
    let is_valid = name.split_once('/').is_some_and(|(owner, path)| {
        domain(owner, 2).is_ok() && path.split('.').all(|part| subdomain(part).is_ok())
    });
    ensure(is_valid, "must be a domain and a name, such as example.com/signer")
}

fn hand_size(queuing: Field) {
    let size = queuing.get("handSize");
    size.refuse_if(size.integer() > queuing.at("queues").integer(), "is more than queues");
}

fn flow_rules(rules: Field) {
    let is_empty = !rules.has("resourceRules") && !rules.has("nonResourceRules");
    rules.refuse_if(is_empty, "needs resourceRules or nonResourceRules");
}

fn flow_subject(subject: Field) {
    for (kind, name) in [("Group", "group"), ("ServiceAccount", "serviceAccount"), ("User", "user")]
    {
        subject.get(name).goes_with(subject, "kind", kind);
    }
}

fn flow_namespaces(rule: Field) {
    rule.get("namespaces").require_if(!rule.has("clusterScope"), "unless clusterScope is true");
    rule.each("namespaces").filter(|name| name.text() != "*").for_each(|it| it.has_format(label));
}
