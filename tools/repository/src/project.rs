//! What a kind of repository has to say about itself.

use std::borrow::Cow;
use std::path::Path;

use jitsonnet_launcher::files::{Offered, Update, Wanted, name_within_folder};
use jitsonnet_launcher::kubernetes::name_clash;
use jitsonnet_runtime::Error;

use crate::{Entry, Evaluator, Failure};

/// A wrong format makes nearly every name clash, and a few show the fault.
const MOST_CLASHES_SHOWN: usize = 10;

/// Takes a file's name within the folder, what in the entry it comes from, and its text.
pub type Offer<'a> = &'a (dyn Fn(&str, &str, &str) -> Result<(), Error> + Sync);

pub trait Project: Sync {
    /// `notice` is told of each place that decides which entries there are, before it is read.
    fn entries(&self, notice: &dyn Fn(&Path)) -> Result<Vec<Entry>, Error>;

    /// Refuses early what is sure to be refused after rendering.
    fn check_folder(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Offers the files of `entry`. Gives false if the flags choose nothing in it.
    fn render(&self, entry: &Entry, with: &Evaluator, offer: Offer) -> Result<bool, Vec<Failure>>;

    /// Reports on what has been rendered since the last call, and says whether it may be written.
    fn vet(&self) -> bool {
        true
    }

    /// What is to become of the folder, once every entry in `rendered` has succeeded.
    fn reconcile<'a>(
        &self,
        rendered: &'a [Rendering],
        skipped: &[&Entry],
        update: &Update,
    ) -> Result<Wanted<'a>, Error>;
}

/// A file whose text has gone to the [`Update`].
pub struct Output {
    /// As the project spelt it.
    pub name: Box<str>,
    pub(crate) origin: Box<str>,
    pub offered: Offered,
}

impl Output {
    pub fn file(&self) -> Cow<'_, str> {
        name_within_folder(&self.name).expect("the name was checked when it was offered")
    }
}

pub struct Rendering<'a> {
    pub entry: &'a Entry,
    pub is_chosen: bool,
    pub outputs: Vec<Output>,
}

impl Rendering<'_> {
    /// All the files of `rendered`, and nothing to remove.
    pub fn wanted<'a>(rendered: &'a [Rendering]) -> Wanted<'a> {
        let outputs = rendered.iter().flat_map(|rendering| &rendering.outputs);
        let files = outputs.map(|output| (output.file(), output.offered)).collect();
        Wanted { files, ..Wanted::default() }
    }

    pub(crate) fn refuse_clashes(rendered: &[Rendering]) -> Result<(), Error> {
        let mut all: Vec<_> = (rendered.iter())
            .flat_map(|of| of.outputs.iter().map(|output| (output.file(), output, of.entry)))
            .collect();
        all.sort_by(|one, other| one.0.cmp(&other.0));
        let describe = |(_, output, entry): &(_, &Output, &Entry)| match &*output.origin {
            "" => entry.name.clone(),
            origin => format!("{origin} in {}", entry.name),
        };
        let mut clashes = all.chunk_by(|one, other| one.0 == other.0).filter(|same| same.len() > 1);
        let mut lines: Vec<_> = (clashes.by_ref().take(MOST_CLASHES_SHOWN))
            .map(|same| name_clash(&same[0].0, &describe(&same[0]), &describe(&same[1])))
            .collect();
        lines.extend(
            Some(clashes.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")),
        );
        if lines.is_empty() { Ok(()) } else { Err(Error::io(lines.join("\n"))) }
    }
}
