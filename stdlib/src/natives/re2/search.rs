//! Runs a program over a text. All ways through the program advance together, a character at a
//! time and in order of preference, so a search costs at most the text's length times the program's.

use std::mem::{swap, take};
use std::ops::Range;

use super::class::is_word;
use super::program::{Action, Address, Program, Step};
use super::tree::Anchor;
use super::unicode;

pub struct Match {
    pub whole: Range<usize>,
    /// The group that the search watched, if it took part.
    pub group: Option<Range<usize>>,
}

/// One way through the program. It remembers a single group, which keeps it small whatever the
/// pattern; another group takes another search.
#[derive(Clone, Copy)]
struct Thread {
    address: Address,
    start: usize,
    group: Option<(usize, usize)>,
}

pub struct Searcher<'a> {
    program: &'a Program,
    text: &'a str,
    watched_group: u32,
    /// Counts the positions that searches have looked at.
    round: u64,
    /// For each step, the last round that reached it. Only the first thread to arrive goes on.
    reached: Vec<u64>,
    /// The threads at the present position that need a character, or have matched.
    waiting: Vec<Thread>,
    spare: Vec<Thread>,
    forks: Vec<Thread>,
    /// Where `next_match` looks next, unless it has passed the end.
    resume_at: Option<usize>,
    previous_end: Option<usize>,
}

impl<'a> Searcher<'a> {
    pub fn new(program: &'a Program, text: &'a str) -> Self {
        Self {
            program,
            text,
            watched_group: 0,
            round: 0,
            reached: vec![0; program.steps.len()],
            waiting: Vec::new(),
            spare: Vec::new(),
            forks: Vec::new(),
            resume_at: Some(0),
            previous_end: None,
        }
    }

    pub fn is_match(&mut self) -> bool {
        self.search(0, true).is_some()
    }

    /// Of the matches that start soonest from the offset `from`, the one that the pattern prefers.
    pub fn find(&mut self, from: usize, watched_group: u32) -> Option<Match> {
        self.watched_group = watched_group;
        self.search(from, false)
    }

    /// Each call gives the next of the matches that do not overlap.
    pub fn next_match(&mut self, watched_group: u32) -> Option<Match> {
        loop {
            let found = self.find(self.resume_at?, watched_group)?;
            let end = found.whole.end;
            self.resume_at = match found.whole.is_empty() {
                true => self.text[end..].chars().next().map(|next| end + next.len_utf8()),
                false => Some(end),
            };
            // An empty match does not count directly after another match.
            if self.previous_end.replace(end) != Some(end) {
                return Some(found);
            }
        }
    }

    pub fn positions_examined(&self) -> u64 {
        self.round
    }

    fn search(&mut self, from: usize, any_will_do: bool) -> Option<Match> {
        let Program { steps, sets, .. } = self.program;
        let is_anchored = matches!(steps[0].action, Action::Anchor(Anchor::TextStart));
        let (mut at, mut found, mut threads) = (from, None, take(&mut self.spare));
        self.waiting.clear();
        self.round += 1;
        loop {
            if found.is_none() {
                self.follow(Thread { address: 0, start: at, group: None }, at);
            }
            swap(&mut threads, &mut self.waiting);
            self.round += 1;
            let character = self.text[at..].chars().next();
            let after = at + character.map_or(0, char::len_utf8);
            for thread in threads.drain(..) {
                let Step { action, next } = steps[thread.address as usize];
                let advances = match (action, character) {
                    (Action::Character(wanted), Some(character)) => wanted == character,
                    (Action::Set(set), Some(character)) => {
                        unicode::contains(&sets[set as usize], character)
                    }
                    (Action::Accept, _) => {
                        let group = thread.group.map(|(start, end)| start..end);
                        found = Some(Match { whole: thread.start..at, group });
                        // The threads after this one are less preferred.
                        break;
                    }
                    _ => false,
                };
                if advances {
                    self.follow(Thread { address: next, ..thread }, after);
                }
            }
            let is_settled = self.waiting.is_empty() && (found.is_some() || is_anchored);
            if is_settled || character.is_none() || (any_will_do && found.is_some()) {
                self.spare = threads;
                return found;
            }
            at = after;
        }
    }

    /// Takes every step from `thread` that needs no character.
    fn follow(&mut self, thread: Thread, at: usize) {
        let mut current = Some(thread);
        while let Some(mut thread) = current.take().or_else(|| self.forks.pop()) {
            let address = thread.address as usize;
            if std::mem::replace(&mut self.reached[address], self.round) == self.round {
                continue;
            }
            let Step { action, next } = self.program.steps[address];
            match action {
                Action::Character(_) | Action::Set(_) | Action::Accept => {
                    self.waiting.push(thread);
                    continue;
                }
                Action::Anchor(anchor) if !holds(anchor, self.text.as_bytes(), at) => continue,
                Action::Fork(address) => self.forks.push(Thread { address, ..thread }),
                Action::OpenGroup(number) if number == self.watched_group => {
                    thread.group = Some((at, at));
                }
                Action::CloseGroup(number) if number == self.watched_group => {
                    thread.group = thread.group.map(|(start, _)| (start, at));
                }
                _ => {}
            }
            current = Some(Thread { address: next, ..thread });
        }
    }
}

fn holds(anchor: Anchor, text: &[u8], at: usize) -> bool {
    let (before, after) = (text[..at].last(), text.get(at));
    match anchor {
        Anchor::TextStart => before.is_none(),
        Anchor::TextEnd => after.is_none(),
        Anchor::LineStart => matches!(before, None | Some(b'\n')),
        Anchor::LineEnd => matches!(after, None | Some(b'\n')),
        Anchor::WordBoundary => before.is_some_and(is_word) != after.is_some_and(is_word),
        Anchor::NoWordBoundary => before.is_some_and(is_word) == after.is_some_and(is_word),
    }
}
