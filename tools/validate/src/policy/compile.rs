//! Compiling a policy's expressions, once.

use jitsonnet_cel::{Environment, Path, Program, Step, Type};
use jitsonnet_objects::expression::{compile_as, describe};
use jitsonnet_objects::{Faults, Json};
use serde::de::DeserializeOwned;

use super::matching::MatchResources;
use super::variables;
use super::written::{Action, BindingSpec, ParamKind, ParamRef, PolicySpec};

pub struct Policy {
    pub name: String,
    pub matching: MatchResources,
    pub param_kind: Option<ParamKind>,
    /// Its `failurePolicy` is `Ignore`.
    pub ignores_failure: bool,
    pub bindings: Vec<Binding>,
    pub uses_request: bool,
    pub(super) expressions: Expressions,
    /// For a namespace that was not given, if they read `namespaceObject`.
    pub(super) without_namespace: Option<Expressions>,
}

pub struct Binding {
    pub name: String,
    pub policy_name: String,
    pub matching: MatchResources,
    pub param_ref: Option<ParamRef>,
    /// The gravest of its actions.
    pub action: Action,
}

pub(super) struct Expressions {
    pub environment: Environment,
    pub conditions: Vec<Program>,
    pub validations: Vec<Validation>,
    pub annotations: Vec<Program>,
}

pub(super) struct Validation {
    pub condition: Program,
    pub message: String,
    pub message_expression: Option<Program>,
}

const SPEC: Path = Path::Under(&Path::Root, Step::Field("spec"));

/// The name and the `spec` of an object whose fields and types have been checked.
fn read<T: DeserializeOwned>(object: Json) -> Result<(String, T), Faults> {
    let name = object.metadata_text("name");
    let spec =
        serde_json::from_str(object.get("spec").map_or("{}", Json::source)).map_err(|cause| {
            let (mut faults, message) = (Faults::default(), cause.to_string());
            faults.add(&SPEC, message.split(" at line ").next().unwrap_or_default());
            faults
        })?;
    Ok((name.unwrap_or_default().into_owned(), spec))
}

impl Binding {
    pub fn read(object: Json) -> Result<Binding, Faults> {
        let (name, spec): (_, BindingSpec) = read(object)?;
        Ok(Binding {
            name,
            policy_name: spec.policy_name,
            matching: spec.match_resources.unwrap_or_default(),
            param_ref: spec.param_ref,
            action: spec.validation_actions.into_iter().max().unwrap_or(Action::Audit),
        })
    }
}

impl Policy {
    pub fn compile(object: Json) -> Result<Policy, Faults> {
        let (name, spec): (_, PolicySpec) = read(object)?;
        let expressions = Expressions::compile(&spec, true)?;
        let without_namespace =
            expressions.uses("namespaceObject").then(|| Expressions::compile(&spec, false));
        Ok(Policy {
            name,
            without_namespace: without_namespace.transpose()?,
            uses_request: expressions.uses("request"),
            expressions,
            matching: spec.match_constraints,
            param_kind: spec.param_kind,
            ignores_failure: spec.failure_policy.as_deref() == Some("Ignore"),
            bindings: Vec::new(),
        })
    }

    pub fn looks_at_namespaces(&self) -> bool {
        let bindings = self.bindings.iter().map(|binding| &binding.matching);
        self.without_namespace.is_some()
            || bindings.chain([&self.matching]).any(|own| own.namespace_selector.is_some())
    }
}

/// Where an expression is in `spec`: a list, a position in that, and a field.
type Site<'a> = (&'a str, usize, &'a str);

fn add_fault(faults: &mut Faults, (list, index, field): Site, message: String) {
    let list = Path::Under(&SPEC, Step::Field(list));
    faults.add(&Path::Under(&Path::Under(&list, Step::Index(index)), Step::Field(field)), message);
}

fn program(
    environment: &Environment,
    (source, wanted): (&str, &[Type]),
    site: Site,
    faults: &mut Faults,
) -> Option<Program> {
    compile_as(environment, source, wanted).map_err(|fault| add_fault(faults, site, fault)).ok()
}

impl Expressions {
    fn compile(spec: &PolicySpec, knows_namespace: bool) -> Result<Expressions, Faults> {
        let mut environment = variables::environment(spec.param_kind.is_some(), knows_namespace);
        let (mut faults, mut conditions) = (Faults::default(), Vec::new());
        for (index, condition) in spec.match_conditions.iter().flatten().enumerate() {
            let site = ("matchConditions", index, "expression");
            conditions.extend(program(
                &environment,
                (&condition.expression, &[Type::Bool]),
                site,
                &mut faults,
            ));
        }
        for (index, variable) in spec.variables.iter().flatten().enumerate() {
            if let Err(error) = environment.define_variable(&variable.name, &variable.expression) {
                let site = ("variables", index, "expression");
                add_fault(&mut faults, site, describe(error, &variable.expression));
                // Whatever reads the variable would be reported too.
                return Err(faults);
            }
        }
        let mut compile =
            |source, wanted, site| program(&environment, (source, wanted), site, &mut faults);
        let (mut validations, mut annotations) = (Vec::new(), Vec::new());
        for (index, written) in spec.validations.iter().flatten().enumerate() {
            let condition =
                compile(&written.expression, &[Type::Bool], ("validations", index, "expression"));
            let computed =
                written.message_expression.as_deref().filter(|source| !source.is_empty());
            let site = ("validations", index, "messageExpression");
            let message_expression =
                computed.and_then(|source| compile(source, &[Type::String], site));
            let message = match written.message.as_deref().unwrap_or_default().trim() {
                "" => format!("failed expression: {}", written.expression.trim()),
                message => message.to_owned(),
            };
            validations.extend(condition.map(|condition| Validation {
                condition,
                message,
                message_expression,
            }));
        }
        for (index, written) in spec.audit_annotations.iter().flatten().enumerate() {
            let site = ("auditAnnotations", index, "valueExpression");
            annotations.extend(compile(
                &written.value_expression,
                &[Type::String, Type::Null],
                site,
            ));
        }
        let expressions = Expressions { environment, conditions, validations, annotations };
        if faults.is_empty() { Ok(expressions) } else { Err(faults) }
    }

    fn uses(&self, input: &str) -> bool {
        let validations = (self.validations.iter()).flat_map(|validation| {
            validation.message_expression.iter().chain([&validation.condition])
        });
        let mut all = self.conditions.iter().chain(validations).chain(&self.annotations);
        all.any(|program| program.uses(input))
    }
}
