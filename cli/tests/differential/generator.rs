//! Builds a program of a chosen type from a seed.
//!
//! `fuel` bounds the size of an expression: each construct shares its own among its parts.

use fastrand::Rng;

use crate::grammar::{self, Rule, Variables};
use crate::scope::Scope;
use crate::tree::{Tree, sequence};
use crate::types::{self, Type};

/// Lengths on either side of the sizes at which a representation is likely to change.
const LENGTHS: [usize; 17] = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65];

/// The share of programs that are built around one template of [`grammar::FAST_PATHS`].
const FAST_PATH_PERCENT: u8 = 40;

pub struct Generator {
    pub rng: Rng,
    /// Whether to plant errors that may be read, and arguments of the wrong type.
    pub faulty: bool,
    names: usize,
}

pub fn generate(seed: u64) -> Tree {
    let mut rng = Rng::with_seed(seed);
    let faulty = rng.u8(..100) < 35;
    let mut generator = Generator { rng, faulty, names: 0 };
    let parts = if generator.chance(FAST_PATH_PERCENT) {
        vec![generator.fast_path()]
    } else {
        (0..generator.rng.usize(1..=3))
            .map(|_| {
                let fuel = generator.rng.usize(2..50);
                generator.expression(&Type::Any, &Scope::default(), fuel)
            })
            .collect()
    };
    Tree::expression(sequence!["[", Tree::list(parts, ",\n "), "]"], Vec::new())
}

impl Generator {
    pub fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// One part's fuel: on average, an equal share of what is left after the construct itself.
    pub fn share(&mut self, fuel: usize, parts: usize) -> usize {
        let left = fuel.saturating_sub(1);
        (self.rng.usize(left / 2..=left * 3 / 2 + 1) / parts.max(1)).min(left)
    }

    pub fn expression(&mut self, ty: &Type, scope: &Scope, fuel: usize) -> Tree {
        if self.chance(if fuel == 0 { 70 } else { 12 })
            && let Some(reference) = self.reference(ty, scope, fuel)
        {
            return Tree::expression(reference, vec![ty.simplest()]);
        }
        if *ty == Type::Any && self.chance(80) {
            let ty = Type::random(&mut self.rng);
            return self.expression(&ty, scope, fuel);
        }
        let is_object = matches!(ty, Type::Object(_));
        let rules = match self.rng.u8(..100) {
            _ if fuel == 0 => None,
            _ if is_object && self.chance(45) => None,
            0..12 if *ty == Type::String => {
                return Tree::expression(self.format(scope, fuel), vec![ty.simplest()]);
            }
            0..42 => Some(&grammar::LIBRARY),
            42..60 => Some(&grammar::OPERATORS),
            60..77 => Some(&grammar::CONTROL),
            77..86 => Some(&grammar::CONSTANTS),
            86..95 if !scope.repeated => Some(&grammar::GROWTH),
            95 if !scope.repeated => Some(&grammar::FAST_PATHS),
            _ => None,
        };
        let body = rules
            .and_then(|rules| self.apply_rule(rules, ty, scope, fuel))
            .unwrap_or_else(|| self.literal(ty, scope, fuel));
        Tree::expression(body, vec![ty.simplest()])
    }

    fn fast_path(&mut self) -> Tree {
        let rule = &grammar::FAST_PATHS[self.rng.usize(..grammar::FAST_PATHS.len())];
        let (template, fuel) = (self.pick(&rule.templates), self.rng.usize(2..16));
        Tree::expression(self.fill(template, Vec::new(), &Scope::default(), fuel), Vec::new())
    }

    /// A variable, a field of one, or a call of one.
    fn reference(&mut self, wanted: &Type, scope: &Scope, fuel: usize) -> Option<Tree> {
        let mut choices = Vec::new();
        for (text, ty) in &scope.bindings {
            let mut reachable = vec![(text.clone(), ty.clone())];
            if let Type::Object(set) = ty {
                let read = |field| (self.field_read(text, field), types::field_type(field));
                reachable.extend(types::members(*set).map(read));
            }
            for (text, ty) in reachable {
                match ty {
                    _ if ty.fits(wanted) => choices.push((text, None)),
                    Type::Function(parameter, result) if result.fits(wanted) => {
                        choices.push((text, Some(parameter)));
                    }
                    _ => {}
                }
            }
        }
        Some(match self.rng.choice(choices)? {
            (text, None) => text.into(),
            (text, Some(parameter)) => {
                // With no fuel to run out of, only a constant is sure to end a nest of calls.
                let scope = if fuel == 0 { &Scope::default().enter_object() } else { scope };
                sequence![text, "(", self.expression(&parameter, scope, fuel / 2), ")"]
            }
        })
    }

    fn literal(&mut self, ty: &Type, scope: &Scope, fuel: usize) -> Tree {
        match ty {
            Type::Any | Type::Null => "null".into(),
            Type::Bool => self.pick(&["true", "false"]).into(),
            Type::Int => self.draw("integer", scope, 0),
            Type::Number => self.draw("number", scope, 0),
            Type::String => self.draw("string", scope, 0),
            Type::Array(element) => {
                let length = self.pick(&[0, 1, 1, 2, 2, 3, 3, 4]);
                let items = (0..length).map(|_| {
                    let fuel = self.share(fuel, length);
                    self.expression(element, scope, fuel)
                });
                sequence!["[", Tree::list(items.collect(), ", "), "]"]
            }
            Type::Object(fields) => self.object(*fields, scope, fuel),
            Type::Function(parameter, result) => {
                let (name, mut scope) = (self.fresh("p"), scope.clone());
                scope.bind(name.clone(), (**parameter).clone());
                scope.repeated = true;
                let body = self.expression(result, &scope, fuel.min(6));
                sequence![format!("(function({name}) "), body, ")"]
            }
        }
    }

    fn apply_rule(
        &mut self,
        rules: &[Rule],
        ty: &Type,
        scope: &Scope,
        fuel: usize,
    ) -> Option<Tree> {
        let fitting: Vec<_> =
            rules.iter().filter_map(|rule| Some((rule, rule.gives(ty)?))).collect();
        let (rule, variables) = self.rng.choice(fitting)?;
        let template = self.pick(&rule.templates);
        Some(self.fill(template, variables, scope, fuel))
    }

    /// An expression from a pool.
    pub fn draw(&mut self, pool: &str, scope: &Scope, fuel: usize) -> Tree {
        let rules: Vec<_> = grammar::POOLS.iter().filter(|rule| rule.head == pool).collect();
        assert!(!rules.is_empty(), "{pool:?} is neither a type nor a pool");
        let rule = self.pick(&rules);
        let template = self.pick(&rule.templates);
        let simpler = (rules[0].templates.iter().take(4))
            .filter(|template| !template.contains('`') && grammar::is_primary(template))
            .map(|template| template.to_string());
        Tree::expression(self.fill(template, Vec::new(), scope, fuel), simpler.collect())
    }

    fn fill(
        &mut self,
        template: &str,
        mut variables: Variables,
        scope: &Scope,
        fuel: usize,
    ) -> Tree {
        let (open, close) = if grammar::is_primary(template) { ("", "") } else { ("(", ")") };
        let holes = template.matches('`').count() / 2;
        if holes == 0 {
            return format!("{open}{template}{close}").into();
        }
        let template = template.replace('@', &self.fresh(""));
        let mut parts = vec![open.into()];
        let mut braces = 0;
        for (index, piece) in template.split('`').enumerate() {
            if index % 2 == 0 {
                braces = braces + piece.matches('{').count() - piece.matches('}').count();
                parts.push(piece.into());
            } else {
                let scope = if braces > 0 { scope.enter_object() } else { scope.clone() };
                let fuel = self.share(fuel, holes);
                parts.push(self.hole(piece, &mut variables, scope, fuel));
            }
        }
        parts.push(close.into());
        Tree::Sequence(parts)
    }

    fn hole(
        &mut self,
        hole: &str,
        variables: &mut Variables,
        mut scope: Scope,
        mut fuel: usize,
    ) -> Tree {
        let mut words = hole.split(' ');
        let wanted = words.next().unwrap();
        for word in words {
            if let Some((name, ty)) = word.split_once(':') {
                scope.bind(name.to_owned(), self.resolve(ty, variables).expect(hole));
            } else {
                fuel = fuel.min(if scope.repeated { 0 } else { 6 });
                scope.repeated = true;
            }
        }
        let Some(item) = wanted.strip_prefix('*') else {
            return self.operand(wanted, variables, &scope, fuel);
        };
        scope.repeated = true;
        let length = self.pick(&LENGTHS);
        let items = (0..length).map(|_| self.operand(item, variables, &scope, 0));
        Tree::list(items.collect(), if item.starts_with('+') { " + " } else { ", " })
    }

    fn operand(
        &mut self,
        wanted: &str,
        variables: &mut Variables,
        scope: &Scope,
        fuel: usize,
    ) -> Tree {
        if self.faulty && self.chance(5) {
            return self.draw("fault", scope, 0);
        }
        let addend = wanted.strip_prefix('+');
        match (self.resolve(addend.unwrap_or(wanted), variables), addend) {
            (None, _) => self.draw(wanted, scope, fuel),
            // Any other object might read `super` twice, and so double in cost with each layer.
            (Some(Type::Object(_)), Some(_)) => self.draw("layer", scope, 0),
            (Some(Type::Array(element)), Some(_)) => {
                let body = sequence!["[", self.expression(&element, scope, 0), "]"];
                Tree::expression(body, vec!["[]".to_owned()])
            }
            (Some(Type::String), Some(_)) => self.draw("piece", scope, 0),
            (Some(ty), Some(_)) => self.expression(&ty, scope, 0),
            (Some(ty), None) => self.expression(&ty, scope, fuel),
        }
    }

    /// Reads a type, choosing a meaning for each variable that has none yet.
    fn resolve(&mut self, text: &str, variables: &mut Variables) -> Option<Type> {
        Type::parse(text, &mut |name| {
            if !matches!(name, "T" | "U" | "K" | "M" | "S" | "O") {
                return None;
            }
            if let Some((_, ty)) = variables.iter().find(|(known, _)| known == name) {
                return Some(ty.clone());
            }
            let mut types = std::iter::repeat_with(|| Type::random(&mut self.rng));
            let ty = types.find(|ty| ty.belongs_to(name))?;
            variables.push((name.to_owned(), ty.clone()));
            Some(ty)
        })
    }
}
