//! Security contexts, and what a pod may share with its host.

use super::field::Field;
use super::pod::containers;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;

const LARGEST_ID: i64 = i32::MAX as i64;

pub const RULES: &[Row] = &[
    ("PodSecurityContext SecurityContext", "runAsUser runAsGroup", Between(0, LARGEST_ID)),
    ("PodSecurityContext", "fsGroup supplementalGroups", Between(0, LARGEST_ID)),
    ("PodSecurityContext", "seLinuxChangePolicy", OneOf(&["Recursive"])),
    ("PodSecurityContext", "sysctls", DistinctIn("name")),
    ("SecurityContext", "", Whole(escalation)),
    ("Sysctl", "name", Text(sysctl)),
    ("Sysctl", "value", Optional),
    ("SeccompProfile", "localhostProfile", Text(descending_path)),
    ("SeccompProfile", "", Whole(seccomp)),
    ("AppArmorProfile", "localhostProfile", Text(trimmed)),
    (
        "AppArmorProfile",
        "",
        Whole(|it| it.get("localhostProfile").goes_with(it, "type", "Localhost")),
    ),
    ("WindowsSecurityContextOptions", "gmsaCredentialSpecName", Text(subdomain)),
    ("WindowsSecurityContextOptions", "gmsaCredentialSpec", Text(not_empty)),
    ("WindowsSecurityContextOptions", "runAsUserName", Text(windows_user)),
    ("PodSpec", "", Whole(namespaces)),
    ("PodSpec", "", Whole(operating_system)),
    ("PodSpec", "", Whole(host_processes)),
];

/// The fields of a pod, of its security context and of a container's that Windows lacks.
const LINUX_ONLY: &[&str] = &[
    "allowPrivilegeEscalation",
    "appArmorProfile",
    "capabilities",
    "fsGroup",
    "fsGroupChangePolicy",
    "hostIPC",
    "hostPID",
    "hostUsers",
    "privileged",
    "procMount",
    "readOnlyRootFilesystem",
    "resources",
    "runAsGroup",
    "runAsUser",
    "seLinuxChangePolicy",
    "seLinuxOptions",
    "seccompProfile",
    "shareProcessNamespace",
    "supplementalGroups",
    "supplementalGroupsPolicy",
    "sysctls",
];

fn sysctl(name: &str) -> Verdict {
    let is_part = |part: &str| {
        let is_lowercase = !part.bytes().any(|byte| byte.is_ascii_uppercase());
        is_lowercase && is_made_of(part, b"-_") && part.trim_matches(['-', '_']) == part
    };
    let is_valid = name.len() <= 253 && name.split(['.', '/']).all(is_part);
    ensure(is_valid, "is not the name of a kernel parameter, such as net.core.somaxconn")
}

fn windows_user(name: &str) -> Verdict {
    let user = name.split_once('\\').map_or(name, |(_, user)| user);
    let is_reserved =
        |letter: char| letter.is_ascii_control() || "\"/\\:;|=,+*?<>@[]".contains(letter);
    let is_valid = user.len() <= 104
        && !user.contains(is_reserved)
        && !user.trim_matches(['.', ' ']).is_empty();
    ensure(is_valid, "is not the name of a Windows user")
}

fn seccomp(profile: Field) {
    // An empty path counts as one.
    if profile.at("type").text() != "Localhost" || !profile.has("localhostProfile") {
        profile.get("localhostProfile").goes_with(profile, "type", "Localhost");
    }
}

fn escalation(context: Field) {
    let allowed = context.get("allowPrivilegeEscalation");
    if allowed.is_false() {
        allowed.refuse_if(context.at("privileged").is_true(), "contradicts privileged");
        let is_admin = context.at("capabilities").at("add").has_text("CAP_SYS_ADMIN");
        allowed.refuse_if(is_admin, "contradicts the capability CAP_SYS_ADMIN");
    }
}

fn namespaces(spec: Field) {
    let shares = spec.get("shareProcessNamespace");
    shares.forbid_if(shares.is_true() && spec.has("hostPID"), "beside hostPID");
    if spec.at("hostUsers").is_false() {
        let on_host = ["hostNetwork", "hostPID", "hostIPC"].map(|name| spec.get(name));
        let devices = containers(spec).map(|container| container.get("volumeDevices"));
        on_host
            .into_iter()
            .chain(devices)
            .for_each(|it| it.forbid_if(true, "when hostUsers is false"));
    } else {
        for mount in containers(spec).map(|it| it.get("securityContext").get("procMount")) {
            mount.refuse_if(mount.text() == "Unmasked", "needs hostUsers to be false");
        }
    }
    for name in spec.get("securityContext").each("sysctls").map(|sysctl| sysctl.get("name")) {
        let mut parts = name.text().split(['.', '/']);
        let host = match (parts.next(), parts.next().unwrap_or("")) {
            (Some("net"), part) if !part.is_empty() => "hostNetwork",
            (Some("fs"), "mqueue") => "hostIPC",
            (Some("kernel"), part)
                if ["sem", "shm", "msg"].iter().any(|it| part.starts_with(it)) =>
            {
                "hostIPC"
            }
            _ => continue,
        };
        name.refuse_if(spec.has(host), format_args!("cannot be set with {host}"));
    }
}

fn operating_system(spec: Field) {
    let system = spec.at("os").at("name").text();
    let foreign = match system {
        "linux" => &["windowsOptions"],
        "windows" => LINUX_ONLY,
        _ => return,
    };
    let contexts = containers(spec).chain([spec]).map(|owner| owner.get("securityContext"));
    for (name, field) in contexts.chain([spec]).flat_map(Field::entries) {
        field.forbid_if(foreign.contains(&name), format_args!("when os.name is {system}"));
    }
}

fn host_processes(spec: Field) {
    let own =
        |owner: Field<'_>| match owner.at("securityContext").at("windowsOptions").at("hostProcess")
        {
            flag if flag.is_set() => Some(flag.is_true()),
            _ => None,
        };
    let inherited = own(spec);
    let is_any = containers(spec).any(|container| own(container).or(inherited) == Some(true));
    if is_any || inherited.is_some() {
        for container in containers(spec) {
            let differs =
                own(container).or(inherited).unwrap_or(false) != inherited.unwrap_or(is_any);
            container.refuse_if(differs, "must agree with the rest of the pod on hostProcess");
        }
        spec.get("hostNetwork").require_if(is_any, "for host processes");
    }
}

/// The annotations that came before the fields for seccomp and AppArmor.
pub fn annotations(annotations: Field, spec: Field) {
    let names = spec.set_of(containers(spec).map(|container| container.at("name").text()));
    for (key, profile) in annotations.entries() {
        let file = profile.text().strip_prefix("localhost/");
        let is_known = file.is_some() || matches!(profile.text(), "runtime/default" | "unconfined");
        let reason = "must be runtime/default, unconfined or localhost/NAME";
        if let Some(name) = key.strip_prefix("container.apparmor.security.beta.kubernetes.io/") {
            profile.refuse_if(!is_known && !profile.is_blank(), reason);
            if !names.contains(name) {
                profile.fault("names no container of the pod");
            }
        } else if key == "seccomp.security.alpha.kubernetes.io/pod"
            || key.starts_with("container.seccomp.security.alpha.kubernetes.io/")
        {
            profile.refuse_if(!is_known && profile.text() != "docker/default", reason);
            _ = descending_path(file.unwrap_or("")).map_err(|reason| profile.refuse(reason));
        }
    }
}
