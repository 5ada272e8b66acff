//! One policy on one object, with one parameter.

use std::borrow::Cow;

use bumpalo::Bump;
use jitsonnet_cel::{Evaluation, Failure, Memo, Path, Program, Value};
use jitsonnet_objects::expression::{COST_BUDGET, message_of};

use super::compile::{Expressions, Policy, Validation};

/// What the server lets a policy's match conditions cost together.
const CONDITIONS_BUDGET: u64 = 2_500_000;

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub object: Value<'a>,
    pub params: Value<'a>,
    pub request: Value<'a>,
    pub namespace: Value<'a>,
    /// Otherwise the namespace was not given, and `namespace` only stands for it.
    pub knows_namespace: bool,
    /// If `object` or `params` is a Secret, both with other values. A message must read the same with those.
    pub disguised: Option<[Value<'a>; 2]>,
    /// That of the object's kind.
    pub memo: &'a Memo,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    /// The binding's actions say what follows.
    Failed,
    /// It is refused whatever the binding's actions are.
    Broken,
    /// It depends on this, which only a cluster knows.
    Unknown(&'static str),
}

pub struct Decision<'a> {
    pub outcome: Outcome,
    pub message: Cow<'a, str>,
    /// The field that most likely decided it.
    pub path: Option<&'a Path<'a>>,
}

struct Run<'a, 'd> {
    policy: &'a Policy,
    expressions: &'a Expressions,
    inputs: Inputs<'a>,
    arena: &'a Bump,
    decisions: &'d mut Vec<Decision<'a>>,
}

impl Policy {
    /// Adds a decision for each thing that the policy has against the object.
    pub fn evaluate<'a>(
        &'a self,
        inputs: Inputs<'a>,
        arena: &'a Bump,
        decisions: &mut Vec<Decision<'a>>,
    ) {
        let without_namespace = self.without_namespace.as_ref().filter(|_| !inputs.knows_namespace);
        let (expressions, first) =
            (without_namespace.unwrap_or(&self.expressions), decisions.len());
        let mut run = Run { policy: self, expressions, inputs, arena, decisions };
        let Some(doubt) = run.match_conditions() else { return };
        run.validations();
        run.annotations();
        if let Some(unknown) = doubt {
            decisions[first..].iter_mut().for_each(|own| own.outcome = Outcome::Unknown(unknown));
        }
    }
}

impl<'a> Run<'a, '_> {
    fn evaluation(&self, [object, params]: [Value<'a>; 2], namespace: Value<'a>) -> Evaluation<'a> {
        let all = [object, Value::Null, self.inputs.request, namespace, params];
        let declared = all.len() - usize::from(self.policy.param_kind.is_none());
        Evaluation::new(&self.expressions.environment, self.arena, &all[..declared])
            .with_memo(self.inputs.memo)
    }

    fn usual_evaluation(&self) -> Evaluation<'a> {
        self.evaluation([self.inputs.object, self.inputs.params], self.inputs.namespace)
    }

    /// What `program` gives if no Secret has its real values, where there is a Secret.
    fn disguised(&self, program: &'a Program) -> Option<Result<Value<'a>, Failure>> {
        Some(self.evaluation(self.inputs.disguised?, self.inputs.namespace).run(program))
    }

    /// Nothing if the policy is not to run. Otherwise what that depends on, if it is not sure.
    fn match_conditions(&mut self) -> Option<Option<&'static str>> {
        if self.expressions.conditions.is_empty() {
            return Some(None);
        }
        // The server gives match conditions no namespace.
        let mut evaluation = self.evaluation([self.inputs.object, self.inputs.params], Value::Null);
        let (mut is_excluded, mut doubt, mut failed) = (false, None, None);
        for condition in &self.expressions.conditions {
            match evaluation.run(condition) {
                Ok(value) => is_excluded |= matches!(value, Value::Bool(false)),
                Err(Failure::Unknown(unknown)) => doubt = Some(unknown),
                Err(failure) => {
                    failed = failed.or(Some((condition, failure, evaluation.last_read())))
                }
            }
            if self.is_over_budget(&evaluation, CONDITIONS_BUDGET) {
                return None;
            }
        }
        if is_excluded {
            return None;
        }
        let Some((condition, failure, path)) = failed else { return Some(doubt) };
        let outcome = doubt.map_or(Outcome::Failed, Outcome::Unknown);
        self.fail("a match condition", (condition, failure), path, outcome);
        None
    }

    fn validations(&mut self) {
        let (mut evaluation, first) = (self.usual_evaluation(), self.decisions.len());
        for (index, validation) in self.expressions.validations.iter().enumerate() {
            let result = evaluation.run(&validation.condition);
            let path = evaluation.last_read();
            match result {
                Ok(Value::Bool(true)) => {}
                Ok(_) => {
                    let message = self.message(validation, &mut evaluation);
                    self.decisions.push(Decision { outcome: Outcome::Failed, message, path });
                }
                Err(Failure::Unknown(unknown)) => {
                    let (outcome, message) =
                        (Outcome::Unknown(unknown), Cow::from(&validation.message));
                    self.decisions.push(Decision { outcome, message, path: None });
                }
                Err(failure) => {
                    let what = format!("validations[{index}]");
                    self.fail(&what, (&validation.condition, failure), path, Outcome::Failed);
                }
            }
            if evaluation.cost() > COST_BUDGET {
                self.decisions.truncate(first);
                self.is_over_budget(&evaluation, COST_BUDGET);
                return;
            }
        }
    }

    fn message(&self, validation: &'a Validation, evaluation: &mut Evaluation<'a>) -> Cow<'a, str> {
        let Some(program) = &validation.message_expression else {
            return Cow::from(&validation.message);
        };
        let Some(message) = message_of(evaluation.run(program)) else {
            return Cow::from(&validation.message);
        };
        match self.disguised(program).map(message_of) {
            Some(other) if other != Some(message) => {
                format!("{} (its own message would show a Secret's values)", validation.message)
                    .into()
            }
            _ => message.into(),
        }
    }

    /// Their values only go to the audit log, but their failure refuses the object.
    fn annotations(&mut self) {
        if self.expressions.annotations.is_empty() {
            return;
        }
        let mut evaluation = self.usual_evaluation();
        for (index, program) in self.expressions.annotations.iter().enumerate() {
            if let Err(failure @ (Failure::Error(_) | Failure::TooCostly)) = evaluation.run(program)
            {
                let what = format!("auditAnnotations[{index}]");
                self.fail(&what, (program, failure), evaluation.last_read(), Outcome::Broken);
            }
            if self.is_over_budget(&evaluation, COST_BUDGET) {
                return;
            }
        }
    }

    fn is_over_budget(&mut self, evaluation: &Evaluation, budget: u64) -> bool {
        let is_over = evaluation.cost() > budget;
        if is_over && !self.policy.ignores_failure {
            let message = format!("the expressions cost more than the limit of {budget} together");
            self.decisions.push(Decision {
                outcome: Outcome::Failed,
                message: message.into(),
                path: None,
            });
        }
        is_over
    }

    fn fail(
        &mut self,
        what: &str,
        (program, failure): (&'a Program, Failure),
        path: Option<&'a Path<'a>>,
        outcome: Outcome,
    ) {
        if self.policy.ignores_failure {
            return;
        }
        let cause = failure.to_string();
        let is_same =
            |other: Result<_, Failure>| other.is_err_and(|other| other.to_string() == cause);
        let message = match self.disguised(program).is_none_or(is_same) {
            true => format!("{what} could not be evaluated: {cause}"),
            false => format!(
                "{what} could not be evaluated, for a cause that would show a Secret's values"
            ),
        };
        self.decisions.push(Decision { outcome, message: message.into(), path });
    }
}
