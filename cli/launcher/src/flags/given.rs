//! Reading parsed flags, of which those that were not mentioned may never have been defined.

use std::any::Any;

use clap::ArgMatches;
use clap::parser::MatchesError;

#[derive(Clone, Copy)]
pub struct Given<'a>(pub &'a ArgMatches);

fn if_defined<T>(found: Result<Option<T>, MatchesError>) -> Option<T> {
    match found {
        Err(MatchesError::UnknownArgument { .. }) => None,
        found => found.expect("a flag is read as the type that it is parsed to"),
    }
}

impl<'a> Given<'a> {
    pub fn one<T: Any + Clone + Send + Sync>(self, name: &str) -> Option<&'a T> {
        if_defined(self.0.try_get_one(name))
    }

    pub fn switch(self, name: &str) -> bool {
        self.one(name) == Some(&true)
    }

    pub fn all<T: Any + Clone + Send + Sync>(
        self,
        name: &str,
    ) -> impl DoubleEndedIterator<Item = &'a T> {
        if_defined(self.0.try_get_many(name)).into_iter().flatten()
    }

    /// Where each value of a flag stands on the command line.
    pub fn positions(self, name: &str) -> impl Iterator<Item = usize> {
        let is_present = self.0.try_contains_id(name).unwrap_or(false);
        is_present.then(|| self.0.indices_of(name)).flatten().into_iter().flatten()
    }
}
