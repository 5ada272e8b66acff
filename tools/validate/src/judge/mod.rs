//! The server's verdict on one object: first its validity, and then the policies.

mod admission;
mod stored;

use std::borrow::Cow;
use std::rc::Rc;

use admission::Admission;
use bumpalo::Bump;
use jitsonnet_cel::{Memo, Value};
use jitsonnet_objects::{Creation, Json, Kind, Origin};
use stored::Views;

use crate::cluster::{Enforced, Scope};
use crate::policy::{GROUP, POLICY, Policy};
use crate::remark::{Remark, Weight};

/// Judges objects on one thread, and remembers what they have in common.
pub struct Judge<'c, 'l> {
    scope: &'l Scope<'c>,
    views: Views<'l>,
    kinds: Vec<Rc<Candidates<'c>>>,
}

/// The policies whose rules could take an object of one kind.
struct Candidates<'c> {
    /// Those of the kind, with the object's own first.
    versions: Vec<Kind>,
    /// Each with the position of the version that it takes, unless that depends on an object's name.
    policies: Vec<(&'c Enforced, Option<usize>)>,
    memo: Memo,
}

/// The server keeps from policies what could lock an administrator out.
fn is_exempt(kind: &Kind) -> bool {
    match &*kind.group {
        GROUP => kind.name.contains("AdmissionPolicy"),
        "authentication.k8s.io" | "authorization.k8s.io" => true,
        _ => false,
    }
}

impl<'c: 'l, 'l> Judge<'c, 'l> {
    /// `lasting` holds what has been read of parameters and namespaces.
    pub fn new(scope: &'l Scope<'c>, lasting: &'l Bump) -> Judge<'c, 'l> {
        Judge { scope, views: Views::new(scope, lasting), kinds: Vec::new() }
    }

    /// Gives the object's kind if nothing defines that, and so only the policies have seen it.
    /// `namespace` takes the place of the cluster's usual one.
    pub fn judge(
        &mut self,
        json: Json,
        namespace: Option<&str>,
        arena: &Bump,
        remarks: &mut Vec<Remark<'c>>,
    ) -> Option<Kind> {
        let kind =
            self.scope.catalog.kind_of(json).map_err(|fault| remarks.push(fault.into())).ok()?;
        let creation = self.creation(&kind, json, arena);
        let creation = Creation { namespace: namespace.unwrap_or(creation.namespace), ..creation };
        let checked = creation.check().and_then(|object| match kind.is(GROUP, POLICY) {
            true => Policy::compile(json).map(|_| object),
            false => Ok(object),
        });
        match checked {
            Ok(object) => self.admit(creation, object, remarks),
            Err(faults) => remarks.extend(faults.0.into_iter().map(Remark::from)),
        }
        if let Origin::Custom { lacks_rules: true, .. } = kind.origin {
            let cause = "not checked by all of its rules, which cannot be run from OpenAPI alone";
            remarks.push(Remark::without_definition(Weight::Unchecked, cause.to_owned()));
        }
        (kind.origin == Origin::Undefined).then(|| Cow::into_owned(kind))
    }

    /// The second half of [`Judge::judge`] alone, which is what the benchmark compares with other evaluators.
    pub fn apply_policies(&mut self, json: Json, arena: &Bump, remarks: &mut Vec<Remark<'c>>) {
        if let Ok(kind) = self.scope.catalog.kind_of(json) {
            let creation = self.creation(&kind, json, arena);
            self.admit(creation, creation.view(), remarks);
        }
    }

    fn creation<'a>(&self, kind: &'a Kind, json: Json<'a>, arena: &'a Bump) -> Creation<'a>
    where
        'l: 'a,
    {
        let Scope { catalog, cluster, .. } = self.scope;
        Creation { catalog, kind, json, namespace: &cluster.namespace, arena }
    }

    fn admit<'a>(
        &mut self,
        creation: Creation<'a>,
        object: Value<'a>,
        remarks: &mut Vec<Remark<'c>>,
    ) {
        if self.scope.cluster.policies.is_empty() || is_exempt(creation.kind) {
            return;
        }
        let candidates = self.candidates(creation.kind);
        if !candidates.policies.is_empty() {
            let mut admission = Admission::new(&self.views, creation, object, &candidates, remarks);
            candidates
                .policies
                .iter()
                .for_each(|&(enforced, taken)| admission.apply(enforced, taken));
        }
    }

    fn candidates(&mut self, kind: &Kind) -> Rc<Candidates<'c>> {
        if let Some(known) = self.kinds.iter().find(|known| known.versions[0] == *kind) {
            return known.clone();
        }
        let others =
            self.scope.catalog.versions(&kind.group, &kind.name).filter(|other| *other != kind);
        let versions: Vec<_> = [kind].into_iter().chain(others).cloned().collect();
        let candidate = |enforced: &'c Enforced| {
            let matching = &enforced.policy.matching;
            let taken = matching.version_taken(&versions, None)?;
            let position = versions.iter().position(|version| version == taken);
            Some((enforced, position.filter(|_| matching.goes_by_kind_alone())))
        };
        let policies = self.scope.cluster.policies.iter().filter_map(candidate).collect();
        self.kinds.push(Rc::new(Candidates { versions, policies, memo: Memo::default() }));
        self.kinds[self.kinds.len() - 1].clone()
    }
}
