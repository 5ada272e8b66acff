//! The import paths that Tanka and kubecfg answer without a file.

use jitsonnet_runtime::SpecialImport::{self, Lacking, Supplied};
use jitsonnet_runtime::{Eval, Frame, ObjectBuilder, Str, Value, defer};

const KUBECFG_LIBRARY: &str = "jitsonnet does not provide kubecfg's built-in library: copy \
    lib/kubecfg.libsonnet from kubecfg's sources into a -J folder, import it as \
    \"kubecfg.libsonnet\", and pass --natives kubecfg";

/// With no tool chosen, nothing is supplied, but a tool's own paths are explained.
pub fn plain(path: &str) -> Option<SpecialImport> {
    if path == "tk" {
        return Some(Lacking("Tanka's built-in \"tk\" needs --natives tanka"));
    }
    // kubecfg's last search path is `internal:///`, which holds this one file.
    let is_library =
        path.trim_start_matches("./") == "kubecfg.libsonnet" || path.starts_with("internal:/");
    is_library.then_some(Lacking(KUBECFG_LIBRARY))
}

pub fn tanka(path: &str) -> Option<SpecialImport> {
    if path == "tk" { Some(Supplied(tanka_module)) } else { plain(path) }
}

pub fn kubecfg(path: &str) -> Option<SpecialImport> {
    let scheme = path.split_once(":/").map(|(scheme, _)| scheme.to_ascii_lowercase());
    Some(Lacking(match scheme.as_deref() {
        Some("http" | "https" | "oci") => {
            "jitsonnet does not provide kubecfg's imports from the network: download the files into \
             a -J folder, and import them by path"
        }
        Some("kustomize+https") => {
            "jitsonnet does not provide kubecfg's Kustomize imports: render that part first and \
             import the result"
        }
        Some("binary") => {
            "jitsonnet does not provide kubecfg's binary:// imports: use importbin with the file's path"
        }
        Some("file") => {
            "jitsonnet does not provide kubecfg's file:// imports: write the path alone"
        }
        _ => return plain(path),
    }))
}

/// The variable is read only if `env` is used, so the import works without it.
fn tanka_module<'v>(cx: &Frame<'v>) -> Eval<Value<'v>> {
    let mut module = ObjectBuilder::with_capacity(cx, 1)?;
    let environment =
        defer!(cx, "import \"tk\"", |cx| cx.external_variable("tanka.dev/environment"))?;
    module.insert(Str::new(cx, "env")?, environment);
    Ok(module.finish().into())
}
