//! Inferring types by unification, in which `dyn` goes with anything and widens what it meets.

use crate::types::{Generic, Type};

/// The most parts that a type may have. A short expression can double a type's size many times over.
const MOST_PARTS: usize = 600;

#[derive(Default)]
pub struct Solver {
    solutions: Vec<Option<Type>>,
    /// What to put back if the present attempt fails.
    undo: Vec<(usize, Option<Type>)>,
    pub has_overflowed: bool,
}

impl Solver {
    pub fn fresh(&mut self) -> Type {
        self.solutions.push(None);
        Type::Unsolved(self.solutions.len() - 1)
    }

    /// With all that is known so far filled in.
    pub fn resolve(&mut self, of_type: &Type) -> Type {
        self.fill(of_type, false, &mut 0)
    }

    /// With `dyn` for what is still unknown.
    pub fn settle(&mut self, of_type: &Type) -> Type {
        self.fill(of_type, true, &mut 0)
    }

    fn fill(&mut self, of_type: &Type, is_final: bool, parts: &mut usize) -> Type {
        let mut of_type = of_type.clone();
        while let Type::Unsolved(index) = of_type
            && let Some(solution) = &self.solutions[index]
        {
            of_type = solution.clone();
        }
        *parts += 1;
        self.has_overflowed |= *parts > MOST_PARTS;
        match of_type {
            _ if self.has_overflowed => Type::Dyn,
            Type::Unsolved(_) if is_final => Type::Dyn,
            Type::Generic(generic, parameters) => Type::Generic(
                generic,
                parameters.iter().map(|parameter| self.fill(parameter, is_final, parts)).collect(),
            ),
            other => other,
        }
    }

    /// Learns nothing unless every pair agrees.
    pub fn unify_all(&mut self, given: &[Type], wanted: &[Type]) -> bool {
        self.undo.clear();
        let agree = self.pairs_agree(given, wanted);
        while !agree && let Some((index, solution)) = self.undo.pop() {
            self.solutions[index] = solution;
        }
        agree
    }

    pub fn unify(&mut self, given: &Type, wanted: &Type) -> bool {
        self.unify_all(std::slice::from_ref(given), std::slice::from_ref(wanted))
    }

    fn pairs_agree(&mut self, given: &[Type], wanted: &[Type]) -> bool {
        given.len() == wanted.len()
            && given.iter().zip(wanted).all(|(given, wanted)| self.agree(given, wanted))
    }

    fn agree(&mut self, given: &Type, wanted: &Type) -> bool {
        match (given, wanted) {
            (other, Type::Unsolved(index)) | (Type::Unsolved(index), other) => {
                self.solve(*index, other)
            }
            (Type::Dyn, _) | (_, Type::Dyn) => true,
            (Type::Null, other) | (other, Type::Null) => is_nullable(other),
            (Type::Generic(Generic::Type, _), Type::Generic(Generic::Type, _)) => true,
            (Type::Generic(generic, given), Type::Generic(other, wanted)) => {
                generic == other && self.pairs_agree(given, wanted)
            }
            _ => given == wanted,
        }
    }

    fn solve(&mut self, index: usize, other: &Type) -> bool {
        let unknown = Type::Unsolved(index);
        let (known, resolved) = (self.resolve(&unknown), self.resolve(other));
        if known == resolved {
            return true;
        }
        let solution = match known == unknown {
            true if mentions(&resolved, &unknown) => return false,
            true => other.clone(),
            false if self.agree(other, &known) => more_general(other, &known).clone(),
            false => return false,
        };
        if !self.leads_to(&solution, index) {
            self.undo.push((index, self.solutions[index].replace(solution)));
        }
        true
    }

    /// Whether solving the unknown as this type would make a cycle.
    fn leads_to(&mut self, of_type: &Type, index: usize) -> bool {
        let solution = self.solutions[index].take();
        let leads_to = mentions(&self.resolve(of_type), &Type::Unsolved(index));
        self.solutions[index] = solution;
        leads_to
    }
}

fn mentions(of_type: &Type, part: &Type) -> bool {
    of_type == part
        || matches!(of_type, Type::Generic(_, parameters) if parameters.iter().any(|inner| mentions(inner, part)))
}

fn is_nullable(of_type: &Type) -> bool {
    matches!(
        of_type,
        Type::Null
            | Type::Duration
            | Type::Timestamp
            | Type::Object(_)
            | Type::Opaque(_)
            | Type::Generic(Generic::Optional, _)
    )
}

/// Of two types that agree, the first unless the second says less in some part.
pub fn more_general<'t>(first: &'t Type, second: &'t Type) -> &'t Type {
    if covers(first, second) { first } else { second }
}

fn covers(general: &Type, special: &Type) -> bool {
    match (general, special) {
        (Type::Dyn | Type::Unsolved(_), _)
        | (Type::Generic(Generic::Type, _), Type::Generic(Generic::Type, _)) => true,
        (Type::Generic(generic, general), Type::Generic(other, special)) => {
            generic == other
                && general
                    .iter()
                    .zip(special.iter())
                    .all(|(general, special)| covers(general, special))
        }
        _ => general == special,
    }
}
