//! One valid object before each policy: which bindings take it, with which parameters, and what follows.

use jitsonnet_cel::{Memo, Value};
use jitsonnet_launcher::value_path::ValuePath;
use jitsonnet_objects::{Creation, Kind, Origin, owned_path};

use super::Candidates;
use super::stored::{Namespace, Views};
use crate::cluster::{Enforced, Parameters, Stored};
use crate::policy::{
    Action, Answer, Binding, Decision, Inputs, MatchResources, Outcome, Policy, UNKNOWN_NAMESPACE,
    request, text_at,
};
use crate::remark::{Author, Remark, Weight};

pub struct Admission<'a, 'c, 'l> {
    views: &'a Views<'l>,
    creation: Creation<'a>,
    object: Value<'a>,
    versions: &'a [Kind],
    memo: &'a Memo,
    name: &'a str,
    /// That of the request, which for a namespace is its own name.
    namespace_name: Option<&'a str>,
    namespace: Option<Namespace<'a>>,
    /// `request`, once a policy has needed it, with the version that it names.
    request: Option<(&'a Kind, Value<'a>)>,
    decisions: Vec<Decision<'a>>,
    remarks: &'a mut Vec<Remark<'c>>,
}

fn is_secret(kind: &Kind) -> bool {
    kind.is("", "Secret")
}

impl<'a, 'c: 'l, 'l: 'a> Admission<'a, 'c, 'l> {
    pub fn new(
        views: &'a Views<'l>,
        creation: Creation<'a>,
        object: Value<'a>,
        Candidates { versions, memo, .. }: &'a Candidates,
        remarks: &'a mut Vec<Remark<'c>>,
    ) -> Self {
        let name = text_at(object, &["metadata", "name"]).unwrap_or_default();
        let own = text_at(object, &["metadata", "namespace"]);
        Admission {
            views,
            creation,
            object,
            versions,
            memo,
            name,
            namespace_name: if creation.kind.is("", "Namespace") { Some(name) } else { own },
            namespace: own.map(|name| views.namespace(name)),
            request: None,
            decisions: Vec::new(),
            remarks,
        }
    }

    /// `taken` is the position of the version that the policy takes, if that is known already.
    pub fn apply(&mut self, Enforced { policy, parameters }: &'c Enforced, taken: Option<usize>) {
        let selected = self.selects(&policy.matching);
        let taken = match taken {
            Some(position) => self.versions.get(position),
            None => policy.matching.version_taken(self.versions, Some(self.name)),
        };
        let Some(taken) = taken.filter(|_| selected != Answer::No) else { return };
        if let Some(Parameters::Unserved(kind)) = parameters {
            let cause = format!("failed to find resource referenced by paramKind: '{kind}'");
            return self.misconfigured(policy, None, selected, &cause);
        }
        for binding in &policy.bindings {
            let selected = selected.min(self.selects(&binding.matching));
            if selected == Answer::No
                || binding.matching.version_taken(self.versions, Some(self.name)).is_none()
            {
                continue;
            }
            if let Err(cause) =
                self.apply_binding((policy, binding), parameters.as_ref(), taken, selected)
            {
                self.misconfigured(policy, Some(binding), selected, cause);
            }
        }
    }

    fn selects(
        &self,
        MatchResources { namespace_selector, object_selector, .. }: &MatchResources,
    ) -> Answer {
        if object_selector.as_ref().is_some_and(|selector| !selector.selects(self.object)) {
            return Answer::No;
        }
        let (Some(selector), Some(name)) = (namespace_selector, self.namespace_name) else {
            return Answer::Yes;
        };
        match self.namespace {
            None => selector.selects(self.object).into(),
            Some(Namespace { value, is_known: true }) => selector.selects(value).into(),
            Some(_) => selector.selects_namespace_named(name),
        }
    }

    fn apply_binding(
        &mut self,
        bound @ (_, binding): (&'c Policy, &'c Binding),
        parameters: Option<&'c Parameters>,
        taken: &'a Kind,
        selected: Answer,
    ) -> Result<(), &'static str> {
        let Some((parameters, reference)) = parameters.zip(binding.param_ref.as_ref()) else {
            self.evaluate(bound, None, taken, selected);
            return Ok(());
        };
        let (first, mut has_some) = (self.remarks.len(), false);
        for stored in parameters.candidates(reference, self.namespace_name)? {
            if reference
                .selector
                .as_ref()
                .is_none_or(|selector| selector.selects(self.views.parameter(stored)))
            {
                let earlier = self.remarks.len();
                self.evaluate(bound, Some(stored), taken, selected);
                self.drop_repeats(first, earlier);
                has_some = true;
            }
        }
        if !has_some && reference.parameter_not_found_action.as_deref() == Some("Deny") {
            return Err("no params found for policy binding with `Deny` parameterNotFoundAction");
        }
        Ok(())
    }

    /// Drops from the remarks after `later` those that are among the ones from `first` to there.
    fn drop_repeats(&mut self, first: usize, later: usize) {
        for index in (later..self.remarks.len()).rev() {
            let Remark { message, path, .. } = &self.remarks[index];
            if self.remarks[first..later]
                .iter()
                .any(|own| own.message == *message && own.path == *path)
            {
                self.remarks.remove(index);
            }
        }
    }

    fn evaluate(
        &mut self,
        (policy, binding): (&'c Policy, &'c Binding),
        stored: Option<&'c Stored>,
        taken: &'a Kind,
        selected: Answer,
    ) {
        let author = Author { policy: &policy.name, binding: Some(&binding.name) };
        let Some(object) = self.object_as(taken) else {
            let message =
                format!("not checked: only a cluster can convert it to {}", taken.api_version());
            return self.remark(Weight::Unchecked, author, message, ValuePath::default());
        };
        let params = stored.map_or(Value::Null, |stored| self.views.parameter(stored));
        let disguised = self.disguised(stored, [object, params]);
        let inputs = Inputs {
            object,
            params,
            request: if policy.uses_request { self.request(taken) } else { Value::Null },
            namespace: self.namespace.map_or(Value::Null, |namespace| namespace.value),
            knows_namespace: self.namespace.is_none_or(|namespace| namespace.is_known),
            disguised,
            memo: self.memo,
        };
        let mut decisions = std::mem::take(&mut self.decisions);
        policy.evaluate(inputs, self.creation.arena, &mut decisions);
        for Decision { outcome, message, path } in decisions.drain(..) {
            let mut path = path.map_or_else(ValuePath::default, owned_path);
            if disguised.is_some() {
                // A key that the object lacks may have been made of a Secret's value.
                path.0.truncate(self.creation.json.follow(&path).1);
            }
            let weight = match (outcome, binding.action) {
                (Outcome::Broken, _) | (_, Action::Deny) => Weight::Refuses,
                (_, Action::Warn) => Weight::Warns,
                (_, Action::Audit) => Weight::Audits,
            };
            match (outcome, selected) {
                (Outcome::Unknown(unknown), _) => self.doubt(unknown, author, &message),
                (_, Answer::Unknown) => self.doubt(UNKNOWN_NAMESPACE, author, &message),
                _ => self.remark(weight, author, message.into_owned(), path),
            }
        }
        self.decisions = decisions;
    }

    /// Nothing if converting it takes the server's code or a webhook.
    fn object_as(&self, taken: &'a Kind) -> Option<Value<'a>> {
        if std::ptr::eq(taken, &self.versions[0]) {
            return Some(self.object);
        }
        let converts = matches!(taken.origin, Origin::Custom { converts_plainly: true, .. });
        converts.then(|| self.creation.converted(taken))
    }

    fn disguised(
        &self,
        stored: Option<&'c Stored>,
        [object, params]: [Value<'a>; 2],
    ) -> Option<[Value<'a>; 2]> {
        let secret = stored.filter(|stored| is_secret(&stored.kind));
        let other_params = secret.map(|Stored { kind, json }| {
            Creation { kind, json: json.root(), ..self.creation }.disguised()
        });
        let other_object = is_secret(self.creation.kind).then(|| self.creation.disguised());
        other_object
            .or(other_params)
            .map(|_| [other_object.unwrap_or(object), other_params.unwrap_or(params)])
    }

    fn request(&mut self, taken: &'a Kind) -> Value<'a> {
        if let Some((_, known)) = self.request.filter(|&(kind, _)| std::ptr::eq(kind, taken)) {
            return known;
        }
        let Creation { catalog, kind, arena, .. } = self.creation;
        let text = arena.alloc_str(&request([kind, taken], self.name, self.namespace_name));
        self.request.insert((taken, catalog.plain(text, arena))).1
    }

    /// The server refuses the object whatever the binding's actions are.
    fn misconfigured(
        &mut self,
        policy: &'c Policy,
        binding: Option<&'c Binding>,
        selected: Answer,
        cause: &str,
    ) {
        let author =
            Author { policy: &policy.name, binding: binding.map(|binding| &*binding.name) };
        let part = if binding.is_some() { "binding" } else { "policy" };
        let message = format!("failed to configure {part}: {cause}");
        match selected {
            _ if policy.ignores_failure => {}
            Answer::Unknown => self.doubt(UNKNOWN_NAMESPACE, author, &message),
            _ => self.remark(Weight::Refuses, author, message, ValuePath::default()),
        }
    }

    fn doubt(&mut self, unknown: &str, author: Author<'c>, message: &str) {
        let cause = match (unknown, self.namespace_name) {
            (UNKNOWN_NAMESPACE, Some(name)) => format!("the namespace {name} was not given"),
            _ => format!("only a cluster knows `{unknown}`"),
        };
        let message = format!("not checked, because {cause}: {message}");
        self.remark(Weight::Unchecked, author, message, ValuePath::default());
    }

    fn remark(&mut self, weight: Weight, author: Author<'c>, message: String, path: ValuePath) {
        self.remarks.push(Remark {
            weight,
            author: Some(author),
            message,
            help: None,
            path,
            is_of_name: false,
        });
    }
}
