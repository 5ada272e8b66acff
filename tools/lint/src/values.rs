//! Follows terms, from file to file, to the object or function that they certainly are.
//!
//! Each term is worked out once, and without recursion, since a chain of them can have any length.

use crate::files::{File, LIBRARY};
use crate::outline::{Layer, Signature, Term, TermId};

/// A search for a field gives up after this many parts of a sum. `a + a` doubles their number.
const MOST_PARTS: usize = 1_000;

#[derive(Clone, Copy, PartialEq)]
struct Address {
    file: usize,
    term: TermId,
}

/// The function, object or sum that a term comes to, if that is certain.
type Known = Option<Address>;

enum Lookup {
    Found(Address),
    Absent,
    Unsure,
}

pub struct Values<'a> {
    files: &'a [File],
    /// By file and term. One that is being worked out counts as uncertain, which ends any cycle.
    known: Vec<Vec<Option<Known>>>,
    std: Known,
}

impl<'a> Values<'a> {
    pub fn new(files: &'a [File]) -> Values<'a> {
        let known = files.iter().map(|file| vec![None; file.outline.terms.len()]).collect();
        let mut values = Values { files, known, std: None };
        values.std = values.work_out(values.root(LIBRARY));
        values
    }

    pub fn signature(&mut self, file: usize, term: TermId) -> Option<&'a Signature> {
        let function = self.work_out(Address { file, term })?;
        match self.term(function) {
            Term::Function { signature, .. } => Some(signature),
            _ => None,
        }
    }

    pub fn is_std(&mut self, file: usize, term: TermId) -> bool {
        self.work_out(Address { file, term }) == self.std
    }

    pub fn std_lacks(&self, name: &str) -> bool {
        matches!(self.look_up(self.std, name), Lookup::Absent)
    }

    pub fn std_names(&self) -> impl Iterator<Item = &'a str> {
        let layers = self.layers(self.std).flatten();
        layers.flat_map(|(_, layer)| layer.fields.keys().map(|name| &**name))
    }

    fn root(&self, file: usize) -> Address {
        Address { file, term: self.files[file].outline.root }
    }

    fn term(&self, Address { file, term }: Address) -> &'a Term {
        &self.files[file].outline.terms[term.0 as usize]
    }

    /// Fails with `address` if that has not been looked at yet.
    fn get(&self, address: Address) -> Result<Known, Address> {
        self.known[address.file][address.term.0 as usize].ok_or(address)
    }

    fn set(&mut self, address: Address, known: Known) {
        self.known[address.file][address.term.0 as usize] = Some(known);
    }

    fn work_out(&mut self, start: Address) -> Known {
        let mut pending = Vec::from_iter(self.get(start).err());
        while let Some(&address) = pending.last() {
            self.set(address, None);
            match self.step(address) {
                Ok(known) => {
                    self.set(address, known);
                    pending.pop();
                }
                Err(needed) => pending.push(needed),
            }
        }
        self.get(start).ok().flatten()
    }

    /// Fails with a term that must be worked out first.
    fn step(&self, address: Address) -> Result<Known, Address> {
        let beside = |term| self.get(Address { term, ..address });
        match *self.term(address) {
            Term::Unknown => Ok(None),
            Term::Function { .. } | Term::Object(_) => Ok(Some(address)),
            Term::Std => self.get(self.root(LIBRARY)),
            Term::Same(other) => beside(other),
            Term::Import(position) => match self.files[address.file].imported[position] {
                Some(file) => self.get(self.root(file)),
                None => Ok(None),
            },
            Term::Sum(left, right) => beside(left).and(beside(right)).map(|_| Some(address)),
            Term::Field(object, ref name) => match self.look_up(beside(object)?, name) {
                Lookup::Found(value) => self.get(value),
                Lookup::Absent | Lookup::Unsure => Ok(None),
            },
            Term::ResultOf(callee) => {
                let Some(function) = beside(callee)? else { return Ok(None) };
                match *self.term(function) {
                    Term::Function { result, .. } => self.get(Address { term: result, ..function }),
                    _ => Ok(None),
                }
            }
        }
    }

    fn look_up(&self, object: Known, name: &str) -> Lookup {
        for layer in self.layers(object) {
            let Some((file, layer)) = layer else { return Lookup::Unsure };
            match layer.fields.get(name) {
                Some(&term) => return Lookup::Found(Address { file, term }),
                None if layer.has_computed_names => return Lookup::Unsure,
                None => {}
            }
        }
        Lookup::Absent
    }

    /// The layers of `object` with their files, from the top down. `None` stands for a part that
    /// could be anything.
    fn layers(&self, object: Known) -> impl Iterator<Item = Option<(usize, &'a Layer)>> {
        let (mut pending, mut parts) = (vec![object], 0);
        std::iter::from_fn(move || {
            loop {
                parts += 1;
                let Some(address) = pending.pop()?.filter(|_| parts <= MOST_PARTS) else {
                    return Some(None);
                };
                match self.term(address) {
                    Term::Object(layer) => return Some(Some((address.file, &**layer))),
                    &Term::Sum(left, right) => pending.extend(
                        [left, right].map(|term| self.get(Address { term, ..address }).ok()?),
                    ),
                    _ => return Some(None),
                }
            }
        })
    }
}
