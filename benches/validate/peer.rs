//! Policies on the `cel` crate's own evaluator, with each object converted to its values.
//!
//! Expressions and patterns are compiled once. It applies no defaults, so some of its verdicts are wrong.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hint::black_box;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use cel::extractors::This;
use cel::{Context, Env, Program, Value, extensions};
use jitsonnet_formats::Quantity;
use jitsonnet_stdlib::natives::Pattern;
use serde_json::Value as Json;

type Text = Arc<String>;

struct Policy {
    has_parameter: bool,
    resources: Vec<String>,
    variables: Vec<(String, Program)>,
    /// Each with its message expression.
    validations: Vec<(Program, Option<Program>)>,
}

/// When the object and the parameters are given to the crate, which copies each into a tree of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Giving {
    /// As a program does that evaluates one policy at a time.
    ForEachPolicy,
    /// The object once for all policies, and the parameters once for all objects.
    Once,
}

pub struct Peer {
    context: Context<'static, 'static>,
    parameter: Value,
    policies: Vec<Policy>,
}

fn items(array: &Json) -> impl Iterator<Item = &Json> {
    array.as_array().into_iter().flatten()
}

fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

fn convert(json: Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(truth) => truth.into(),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Value::Int)
        }
        Json::String(text) => text.into(),
        Json::Array(items) => items.into_iter().map(convert).collect::<Vec<_>>().into(),
        Json::Object(members) => {
            let members = members.into_iter().map(|(name, value)| (name, convert(value)));
            members.collect::<HashMap<_, _>>().into()
        }
    }
}

fn with_pattern<R>(source: Text, search: impl FnOnce(&Pattern) -> R) -> R {
    thread_local!(static KNOWN: RefCell<HashMap<Text, Pattern>> = RefCell::default());
    let compile = |source: &Text| Pattern::new(source).expect("a policy's patterns are valid");
    KNOWN.with_borrow_mut(|known| search(known.entry(source).or_insert_with_key(compile)))
}

/// What the suites use of Kubernetes' libraries. A quantity is held as a double.
fn add_functions(context: &mut Context) -> Result<()> {
    context.add_function("matches", |This(text): This<Text>, source: Text| {
        with_pattern(source, |pattern| pattern.is_match(&text))
    })?;
    context.add_function("findAll", |This(text): This<Text>, source: Text| {
        let part = |(range, _)| Value::from(&text[range] as &str);
        let found = |pattern: &Pattern| pattern.find_all(&text).map(part).collect();
        Arc::new(with_pattern::<Vec<_>>(source, found))
    })?;
    context.add_function("quantity", |text: Text| {
        Quantity::parse(&text).map_or(f64::NAN, |quantity| quantity.as_float())
    })?;
    context.add_function("compareTo", |This(left): This<f64>, right: f64| {
        left.total_cmp(&right) as i64
    })?;
    Ok(())
}

impl Policy {
    fn compile(spec: &Json, environment: &Env) -> Result<Policy> {
        // Each variable gets a name of its own, which spares building a map of them.
        let compile = |source: &Json| {
            let mut source = text(source).replace("variables.", "variables_");
            for variable in items(&spec["variables"]) {
                source =
                    source.replace(&format!("has(variables_{})", text(&variable["name"])), "true");
            }
            environment.compile(&source).map_err(|errors| anyhow!("{errors}"))
        };
        let rules = items(&spec["matchConstraints"]["resourceRules"]);
        let resources = rules.flat_map(|rule| items(&rule["resources"]));
        let variables = items(&spec["variables"]).map(|own| {
            Ok((format!("variables_{}", text(&own["name"])), compile(&own["expression"])?))
        });
        let validations = items(&spec["validations"]).map(|own| {
            let message = own.get("messageExpression").map(compile).transpose()?;
            Ok((compile(&own["expression"])?, message))
        });
        Ok(Policy {
            has_parameter: spec.get("paramKind").is_some(),
            resources: resources.map(|resource| text(resource).to_owned()).collect(),
            variables: variables.collect::<Result<_>>()?,
            validations: validations.collect::<Result<_>>()?,
        })
    }

    fn failures(&self, with_object: &Context) -> usize {
        let mut context = with_object.new_inner_scope();
        for (name, program) in &self.variables {
            let value = Value::resolve_val(program.expression(), &context);
            if let Ok(value) = value.map(|value| value.into_owned()) {
                context.add_variable_as_val(name, value);
            }
        }
        let failed = (self.validations.iter())
            .filter(|(condition, _)| condition.execute(&context) != Ok(Value::Bool(true)));
        let messages = failed.map(|(_, message)| message.as_ref().map(|it| it.execute(&context)));
        messages.map(black_box).count()
    }
}

impl Peer {
    /// `cluster` is a `List`, whose policies share one parameter and have one binding each.
    pub fn new(cluster: &Json) -> Result<Peer> {
        let mut environment = Env::stdlib().with_optional_support(true);
        environment.add_extension(extensions::strings)?;
        let of_kind = |kind| items(&cluster["items"]).filter(move |own| text(&own["kind"]) == kind);
        let policies = of_kind("ValidatingAdmissionPolicy")
            .map(|policy| Policy::compile(&policy["spec"], &environment))
            .collect::<Result<_>>()?;
        let mut context = Context::with_env(Arc::new(environment));
        add_functions(&mut context)?;
        let parameter = of_kind("ValidatingAdmissionPolicy")
            .find_map(|policy| of_kind(policy["spec"]["paramKind"]["kind"].as_str()?).next());
        let parameter = convert(parameter.cloned().unwrap_or_default());
        context.add_variable_from_value("params", parameter.clone());
        Ok(Peer { context, parameter, policies })
    }

    /// Counts the findings.
    pub fn judge(&self, objects: &[&str], giving: Giving) -> usize {
        objects.iter().map(|object| self.judge_one(object, giving)).sum()
    }

    fn judge_one(&self, object: &str, giving: Giving) -> usize {
        let object: Json = serde_json::from_str(object).expect("each object is JSON");
        let resource = plural(text(&object["kind"]));
        let takes = |own: &&Policy| own.resources.iter().any(|it| it == "*" || *it == resource);
        let mut policies = self.policies.iter().filter(takes).peekable();
        let object = if policies.peek().is_some() { convert(object) } else { Value::Null };
        let mut context = self.context.new_inner_scope();
        if giving == Giving::Once {
            context.add_variable_from_value("object", object);
            return policies.map(|policy| policy.failures(&context)).sum();
        }
        let failures = |policy: &Policy| {
            context.add_variable_from_value("object", object.clone());
            if policy.has_parameter {
                context.add_variable_from_value("params", self.parameter.clone());
            }
            policy.failures(&context)
        };
        policies.map(failures).sum()
    }
}

fn plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    match kind.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if kind.ends_with('s') => kind + "es",
        None => kind + "s",
    }
}
