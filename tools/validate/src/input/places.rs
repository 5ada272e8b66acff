//! The place in a source that a field of one of its objects comes from.

use jitsonnet_explain::Rerun;
use jitsonnet_launcher::value_path::ValuePath;
use jitsonnet_runtime::{LineIndex, Place, Position, SourceText};
use rustc_hash::FxHashMap;

use super::find::Found;
use super::secrets::{Secrets, is_secret};
use super::source::{Origin, Source, position_after};

/// Following a value back through a program is slow, so further fields of one program get no place.
const MOST_FOLLOWED: usize = 5_000;

pub struct Question<'a> {
    pub object: &'a Found,
    /// In the object. What it leads to may be absent, or a default.
    pub path: &'a ValuePath,
    pub is_of_name: bool,
}

impl Source<'_> {
    /// A place keeps its line only if that shows nothing of a Secret.
    pub fn places(&self, questions: &[Question]) -> Vec<Option<Place>> {
        if questions.is_empty() {
            return Vec::new();
        }
        let offsets = questions
            .iter()
            .map(|asked| self.json.at(asked.object.offset).follow(asked.path).0.offset());
        let mut places = match &self.origin {
            Origin::Json(start) => return self.in_json(offsets, *start),
            Origin::Yaml(marks) => {
                let (text, mut lines) =
                    (SourceText::Whole(marks.text.as_bytes()), LineIndex::default());
                let place =
                    |offset| Place::indexed(&self.name, text, marks.span(offset), &mut lines);
                offsets.map(place).map(Some).collect()
            }
            Origin::Program(rerun) => in_program(
                rerun,
                questions.iter().map(|asked| {
                    let path = ValuePath([&asked.object.path.0[..], &asked.path.0].concat());
                    jitsonnet_explain::Question { path, is_of_name: asked.is_of_name }
                }),
            ),
            Origin::ProgramText(rerun, path) => {
                let question = jitsonnet_explain::Question { path: path.clone(), is_of_name: true };
                let places = in_program(rerun, questions.iter().map(|_| question.clone()));
                return places.into_iter().map(|place| place.map(without_line)).collect();
            }
        };
        let secrets = Secrets::among(self.objects.iter().map(|found| self.json_of(found)), &places);
        for (place, asked) in places.iter_mut().zip(questions) {
            if self.hides_lines
                || is_secret(self.json_of(asked.object))
                || place.as_ref().is_some_and(|own| secrets.show_in(own))
            {
                *place = place.take().map(without_line);
            }
        }
        places
    }

    /// JSON often has everything on one line, so none is shown.
    fn in_json(&self, offsets: impl Iterator<Item = usize>, start: Position) -> Vec<Option<Place>> {
        let mut sorted: Vec<_> = offsets.enumerate().collect();
        sorted.sort_unstable_by_key(|&(_, offset)| offset);
        let (mut places, mut reached, mut at) = (vec![None; sorted.len()], 0, start);
        for (index, offset) in sorted {
            at = position_after(
                &self.json.text()[std::mem::replace(&mut reached, offset)..offset],
                at,
            );
            let end = Position { column: at.column + 1, ..at };
            places[index] = Some(Place::bare(self.name.clone(), at, end));
        }
        places
    }
}

fn without_line(Place { file, start, end, .. }: Place) -> Place {
    Place::bare(file, start, end)
}

/// The verdict stands even if the program cannot be followed, as when it runs out of time.
fn in_program(
    rerun: &Rerun,
    questions: impl Iterator<Item = jitsonnet_explain::Question>,
) -> Vec<Option<Place>> {
    let (mut distinct, mut positions) = (Vec::new(), FxHashMap::default());
    let mut position_of = |question| {
        *positions.entry(question).or_insert_with_key(|question| {
            distinct.push(Clone::clone(question));
            distinct.len() - 1
        })
    };
    let asked: Vec<_> = questions.map(&mut position_of).collect();
    distinct.truncate(MOST_FOLLOWED);
    let places = jitsonnet_explain::places(rerun, &distinct).unwrap_or_default();
    asked.into_iter().map(|position| places.get(position).cloned().flatten()).collect()
}
