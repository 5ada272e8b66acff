//! `x-kubernetes-validations`.

use std::sync::Arc;

use bumpalo::Bump;
use jitsonnet_cel::{Environment, Evaluation, Failure, Path, Program, Step, Type, Value};
use jitsonnet_launcher::value_path::{Key, ValuePath};
use rustc_hash::FxHashMap;

use super::rule_types::Types;
use crate::expression::{COST_BUDGET, compile_as, message_of};
use crate::fault::{Fault, Faults, owned_path};
use crate::schema::{self, SchemaId, Schemas};

struct Rule {
    environment: Environment,
    condition: Program,
    message: String,
    message_expression: Option<Program>,
    /// Where under the rule's own field a failure is reported.
    field_path: Vec<Key>,
}

/// The rules of each schema that has some, or has a part that does.
#[derive(Clone, Default)]
pub struct Rules(FxHashMap<SchemaId, Arc<[Rule]>>);

struct Compiler<'a> {
    schemas: &'a Schemas,
    faults: &'a mut Faults,
    types: Types,
    /// Whether each schema that has been reached has rules anywhere in it.
    reached: FxHashMap<SchemaId, bool>,
    rules: &'a mut Rules,
}

impl Compiler<'_> {
    fn schema(&mut self, id: SchemaId, path: &Path) -> bool {
        let schema = &self.schemas[id];
        if schema.is_go {
            return false;
        }
        if let Some(&has_rules) = self.reached.get(&id) {
            return has_rules;
        }
        self.reached.insert(id, false);
        let list = Path::Under(path, Step::Field("x-kubernetes-validations"));
        let own: Vec<_> = (schema.rules.iter().enumerate())
            .filter_map(|(index, rule)| {
                self.rule(rule, id, &Path::Under(&list, Step::Index(index)))
            })
            .collect();
        let (mut has_rules, properties) =
            (!own.is_empty(), Path::Under(path, Step::Field("properties")));
        for property in &schema.properties {
            let part = schema.constraining(&property.name).unwrap_or(property.schema);
            has_rules |= self.schema(part, &Path::Under(&properties, Step::Field(&property.name)));
        }
        if let Some(inner) = schema.inner {
            let name =
                if schema.shape == schema::Shape::Array { "items" } else { "additionalProperties" };
            has_rules |= self.schema(inner, &Path::Under(path, Step::Field(name)));
        }
        if has_rules {
            self.rules.0.insert(id, own.into());
        }
        self.reached.insert(id, has_rules);
        has_rules
    }

    /// Gives nothing for a rule that is faulty, or that a create does not run.
    fn rule(&mut self, written: &schema::Rule, id: SchemaId, path: &Path) -> Option<Rule> {
        let Some(own_type) = self.types.of(self.schemas, id) else {
            self.faults.add(path, "is on a schema that has no type for `self`");
            return None;
        };
        let is_optional = written.optional_old_self == Some(true);
        let mut environment = Environment::default();
        environment.declare("self", own_type.clone());
        environment
            .declare("oldSelf", if is_optional { Type::optional(own_type) } else { own_type });
        let mut compile = |name, source: &str, wanted| {
            let compiled = compile_as(&environment, source, &[wanted]);
            compiled
                .map_err(|fault| self.faults.add(&Path::Under(path, Step::Field(name)), fault))
                .ok()
        };
        let source = written.rule.as_deref().unwrap_or_default().trim();
        let condition = compile("rule", source, Type::Bool)?;
        let message_expression = match written.message_expression.as_deref() {
            None | Some("") => None,
            Some(source) => Some(compile("messageExpression", source, Type::String)?),
        };
        let message = written.message.as_deref().map(str::trim).filter(|text| !text.is_empty());
        let field_path = written.field_path.as_deref().and_then(|own| ValuePath::parse(own).ok());
        (is_optional || !condition.uses("oldSelf")).then(|| Rule {
            environment,
            condition,
            message: message.map_or_else(|| format!("failed rule: {source}"), str::to_owned),
            message_expression,
            field_path: field_path.map_or(Vec::new(), |path| path.0),
        })
    }
}

struct Run<'a> {
    rules: &'a Rules,
    schemas: &'a Schemas,
    arena: &'a Bump,
    faults: &'a mut Faults,
    spent: u64,
}

impl<'a> Run<'a> {
    fn value(&mut self, value: Value<'a>, id: SchemaId, path: &Path) {
        let Some(own) = self.rules.0.get(&id).filter(|_| !matches!(value, Value::Null)) else {
            return;
        };
        own.iter().for_each(|rule| self.rule(rule, value, path));
        let schema = &self.schemas[id];
        match (value, schema.inner) {
            (Value::List(list), Some(inner)) => {
                for (index, &item) in list.items().iter().enumerate() {
                    self.value(item, inner, &Path::Under(path, Step::Index(index)));
                }
            }
            (Value::Map(map), _) => {
                for &(name, value) in map.entries() {
                    if let Value::String(name) = name
                        && let Some(id) = schema.constraining(name)
                    {
                        self.value(value, id, &Path::Under(path, Step::Field(name)));
                    }
                }
            }
            _ => {}
        }
    }

    fn rule(&mut self, rule: &'a Rule, value: Value<'a>, path: &Path) {
        if self.spent > COST_BUDGET {
            return;
        }
        let inputs = self.arena.alloc([value, Value::optional(self.arena, None)]);
        let mut evaluation = Evaluation::new(&rule.environment, self.arena, inputs);
        match evaluation.run(&rule.condition) {
            Ok(Value::Bool(true)) => {}
            Ok(_) => {
                let computed = rule.message_expression.as_ref();
                let message = computed.and_then(|program| message_of(evaluation.run(program)));
                let mut path = owned_path(path);
                path.0.extend_from_slice(&rule.field_path);
                let message = message.unwrap_or(&rule.message).to_owned();
                self.faults.push(Fault { path, message, help: None, is_of_name: false });
            }
            Err(failure) => {
                self.faults.add(path, format!("a rule could not be evaluated: {failure}"));
                if let Failure::TooCostly = failure {
                    self.spent = u64::MAX;
                    return;
                }
            }
        }
        self.spent += evaluation.cost();
        if self.spent > COST_BUDGET {
            self.faults.add(path, format!("the rules cost more than the limit of {COST_BUDGET}"));
        }
    }
}

impl Rules {
    /// `path` is where the schema `root` is written.
    pub fn compile(&mut self, schemas: &Schemas, root: SchemaId, path: &Path, faults: &mut Faults) {
        let (types, reached) = Default::default();
        Compiler { schemas, faults, types, reached, rules: self }.schema(root, path);
    }

    pub fn extend(&mut self, more: Rules) {
        self.0.extend(more.0);
    }

    pub fn apply_to(&self, root: SchemaId) -> bool {
        self.0.contains_key(&root)
    }

    /// `object` must have the types that rules see.
    pub fn check<'a>(
        &'a self,
        (object, root): (Value<'a>, SchemaId),
        schemas: &'a Schemas,
        arena: &'a Bump,
        faults: &'a mut Faults,
    ) {
        Run { rules: self, schemas, arena, faults, spent: 0 }.value(object, root, &Path::Root);
    }
}
