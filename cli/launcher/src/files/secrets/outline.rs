//! Finds where the keys and values of JSON or YAML text lie.
//!
//! It makes no values, and follows only the plain layouts that programs write. At anything else,
//! such as an alias, a tag or a fault, it gives up on the document, which is then masked by lines.

use std::borrow::Cow;
use std::ops::Range;

const DEEPEST: usize = 200;

pub struct Node {
    pub range: Range<usize>,
    pub kind: Kind,
}

pub enum Kind {
    Scalar,
    Sequence(Vec<Node>),
    Mapping(Vec<Entry>),
}

pub struct Entry {
    pub key: String,
    pub after_colon: usize,
    pub value: Node,
}

#[derive(Default)]
pub struct Outline {
    pub roots: Vec<Node>,
    pub comments: Vec<Range<usize>>,
    /// The documents that could not be followed.
    pub unreadable: Vec<Range<usize>>,
}

impl Outline {
    pub fn of(text: &[u8]) -> Outline {
        let mut outline = Outline::default();
        for document in documents(text) {
            let mut scanner =
                Scanner { text: &text[..document.end], at: document.start, comments: Vec::new() };
            match scanner.roots() {
                Some(roots) => {
                    outline.roots.extend(roots);
                    outline.comments.extend(scanner.comments);
                }
                None => outline.unreadable.push(document),
            }
        }
        outline
    }
}

impl Node {
    pub fn entries(&self) -> &[Entry] {
        match &self.kind {
            Kind::Mapping(entries) => entries,
            _ => &[],
        }
    }

    pub fn field(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// A scalar's text, closely enough to tell names apart and to scan it for a document.
    pub fn string<'a>(&self, text: &'a [u8]) -> Cow<'a, str> {
        match &text[self.range.clone()] {
            [b'"', inner @ .., b'"'] => unescape(&String::from_utf8_lossy(inner)).into(),
            [b'\'', inner @ .., b'\''] => String::from_utf8_lossy(inner),
            block @ [b'|' | b'>', ..] => String::from_utf8_lossy(&block[line_end(block, 0)..]),
            plain => String::from_utf8_lossy(plain),
        }
    }
}

fn unescape(escaped: &str) -> String {
    let (mut plain, mut characters) = (String::new(), escaped.chars().peekable());
    while let Some(character) = characters.next() {
        let escape = if character == '\\' { characters.next() } else { None };
        // A long string is folded over indented lines.
        if character == '\n' || escape == Some('\n') {
            while characters.next_if_eq(&' ').is_some() {}
        }
        plain.extend(match escape {
            None if character == '\n' => Some(' '),
            None => Some(character),
            Some('\n') => None,
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('u') => {
                let digits: String = characters.by_ref().take(4).collect();
                u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32)
            }
            other => other,
        });
    }
    plain
}

/// The stretches between `---` and `...` markers.
fn documents(text: &[u8]) -> Vec<Range<usize>> {
    let mut start = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let (mut documents, mut line) = (Vec::new(), start);
    while line < text.len() {
        if matches!(text.get(line..line + 3), Some(b"---" | b"...")) && is_gap(text, line + 3) {
            documents.push(start..line);
            start = line + 3;
        }
        line = line_end(text, line) + 1;
    }
    documents.push(start..text.len());
    documents
}

pub fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr(b'\n', &text[from..]).map_or(text.len(), |length| from + length)
}

fn is_gap(text: &[u8], at: usize) -> bool {
    text.get(at).is_none_or(u8::is_ascii_whitespace)
}

/// Each method gives `None` for text that it cannot follow.
struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    comments: Vec<Range<usize>>,
}

impl Scanner<'_> {
    fn roots(&mut self) -> Option<Vec<Node>> {
        let mut roots = Vec::new();
        while let Some(first) = self.next_token() {
            let root = match first {
                b'{' | b'[' => self.flow(0)?,
                _ if roots.is_empty() => self.block(0, 0)?,
                // Only JSON values can follow each other without a marker.
                _ => return None,
            };
            // Text in most other formats would pass for one plain scalar.
            if matches!(root.kind, Kind::Scalar) && !b"\"'|>".contains(&first) {
                return None;
            }
            roots.push(root);
        }
        Some(roots)
    }

    /// Moves past white space and comments.
    fn next_token(&mut self) -> Option<u8> {
        loop {
            match *self.text.get(self.at)? {
                b'#' => {
                    let end = line_end(self.text, self.at);
                    self.comments.push(self.at..end);
                    self.at = end;
                }
                byte if byte.is_ascii_whitespace() => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    fn column(&self) -> usize {
        self.at - memchr::memrchr(b'\n', &self.text[..self.at]).map_or(0, |newline| newline + 1)
    }

    fn is_at(&self, indicator: u8) -> bool {
        self.text.get(self.at) == Some(&indicator) && is_gap(self.text, self.at + 1)
    }

    /// A node whose further lines are indented by at least `indent`.
    fn block(&mut self, indent: usize, depth: usize) -> Option<Node> {
        if depth > DEEPEST {
            return None;
        }
        let (start, column) = (self.at, self.column());
        let goes_on =
            |scanner: &mut Self| scanner.next_token().is_some() && scanner.column() == column;
        let kind = if self.is_at(b'-') {
            let mut items = Vec::new();
            while goes_on(self) && self.is_at(b'-') {
                self.at += 1;
                items.push(self.child(column, false, depth)?);
            }
            Kind::Sequence(items)
        } else if let Some(key) = self.key() {
            let mut entries =
                vec![Entry { key, after_colon: self.at, value: self.child(column, true, depth)? }];
            while goes_on(self) {
                let (key, after_colon) = (self.key()?, self.at);
                entries.push(Entry { key, after_colon, value: self.child(column, true, depth)? });
            }
            Kind::Mapping(entries)
        } else {
            return self.leaf(indent, depth);
        };
        (self.at == self.text.len() || self.column() <= column)
            .then_some(Node { range: start..self.at, kind })
    }

    /// What follows a key or a dash that stands at `column`.
    fn child(&mut self, column: usize, follows_key: bool, depth: usize) -> Option<Node> {
        let start = self.at;
        let empty = Node { range: start..start, kind: Kind::Scalar };
        if self.next_token().is_none() {
            return Some(empty);
        }
        if follows_key && !self.text[start..self.at].contains(&b'\n') {
            return self.leaf(column + 1, depth);
        }
        let is_flush_list = follows_key && self.column() == column && self.is_at(b'-');
        if self.column() > column || is_flush_list {
            return self.block(column + 1, depth + 1);
        }
        Some(empty)
    }

    /// Moves past a key and its colon, if they are next.
    fn key(&mut self) -> Option<String> {
        let start = self.at;
        let key = match self.text[start] {
            b'"' | b'\'' => self.quoted(),
            _ => self.plain(b""),
        };
        self.at += self.text[self.at..].iter().take_while(|&&byte| byte == b' ').count();
        let key =
            key.filter(|key| self.is_at(b':') && !self.text[key.range.clone()].contains(&b'\n'));
        self.at = if key.is_some() { self.at + 1 } else { start };
        Some(key?.string(self.text).into_owned())
    }

    fn leaf(&mut self, indent: usize, depth: usize) -> Option<Node> {
        let start = self.at;
        let end = match self.text[start] {
            b'{' | b'[' | b'"' | b'\'' => return self.flow(depth),
            b'|' | b'>' => {
                self.at = self.end_of_indented(indent);
                start + self.text[start..self.at].trim_ascii_end().len()
            }
            _ => {
                let (limit, mut end) = (self.end_of_indented(indent), start);
                while self.next_token().is_some() && self.at < limit {
                    end = self.plain(b"").or_else(|| self.continuation(start))?.range.end;
                    if self.is_at(b':') {
                        return None;
                    }
                }
                end
            }
        };
        Some(Node { range: start..end, kind: Kind::Scalar })
    }

    /// The later lines of a plain scalar that began at `start` may begin with any character.
    fn continuation(&mut self, start: usize) -> Option<Node> {
        (self.at > start).then(|| self.words(b""))
    }

    /// The end of this line, and of those after it that are blank or indented by `indent`.
    fn end_of_indented(&self, indent: usize) -> usize {
        let mut end = line_end(self.text, self.at);
        while end < self.text.len() {
            let line = &self.text[end + 1..line_end(self.text, end + 1)];
            let spaces = line.iter().take_while(|&&byte| byte == b' ').count();
            if spaces < indent && !line.trim_ascii().is_empty() {
                break;
            }
            end += 1 + line.len();
        }
        end
    }

    fn flow(&mut self, depth: usize) -> Option<Node> {
        let (first, start) = (self.next_token().filter(|_| depth <= DEEPEST)?, self.at);
        let kind = match first {
            b'"' | b'\'' => return self.quoted(),
            b'[' => Kind::Sequence(self.separated(b']', |scanner| scanner.flow(depth + 1))?),
            b'{' => Kind::Mapping(self.separated(b'}', |scanner| {
                let key = scanner.flow(depth + 1).filter(|key| matches!(key.kind, Kind::Scalar))?;
                scanner.next_token().filter(|&byte| byte == b':')?;
                scanner.at += 1;
                let (after_colon, value) = (scanner.at, scanner.flow(depth + 1)?);
                Some(Entry { key: key.string(scanner.text).into_owned(), after_colon, value })
            })?),
            _ => return self.plain(b",[]{}"),
        };
        Some(Node { range: start..self.at, kind })
    }

    fn separated<T>(&mut self, close: u8, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        self.at += 1;
        while self.next_token()? != close {
            items.push(item(self)?);
            match self.next_token()? {
                b',' => self.at += 1,
                other if other != close => return None,
                _ => {}
            }
        }
        self.at += 1;
        Some(items)
    }

    fn quoted(&mut self) -> Option<Node> {
        let (start, quote) = (self.at, self.text[self.at]);
        let mut at = start + 1;
        loop {
            match (quote, *self.text.get(at)?) {
                (b'"', b'\\') => at += 2,
                (b'\'', b'\'') if self.text.get(at + 1) == Some(&quote) => at += 2,
                (_, byte) if byte == quote => break,
                _ => at += 1,
            }
        }
        self.at = at + 1;
        Some(Node { range: start..self.at, kind: Kind::Scalar })
    }

    /// One line of a plain scalar.
    fn plain(&mut self, stops: &[u8]) -> Option<Node> {
        let is_reserved = b"&*!|>%@`,[]{}".contains(&self.text[self.at])
            || [b'?', b':', b'-'].into_iter().any(|indicator| self.is_at(indicator));
        (!is_reserved).then(|| self.words(stops))
    }

    fn words(&mut self, stops: &[u8]) -> Node {
        let start = self.at;
        while let Some(&byte) = self.text.get(self.at)
            && !(byte == b'\n' || stops.contains(&byte) || self.is_at(b':'))
            && !(byte == b'#' && self.at > start && is_gap(self.text, self.at - 1))
        {
            self.at += 1;
        }
        let length = self.text[start..self.at].trim_ascii_end().len();
        Node { range: start..start + length, kind: Kind::Scalar }
    }
}
