//! Real YAML, to and from values. [`emit`] and [`read`] know only text.

#[allow(clippy::disallowed_types, clippy::disallowed_macros, clippy::disallowed_methods)]
pub(crate) mod emit;
#[allow(clippy::disallowed_types, clippy::disallowed_macros, clippy::disallowed_methods)]
pub(crate) mod read;

use jitsonnet_runtime::{
    Array, Eval, Field, Frame, Lazy, List, Object, ObjectBuilder, Raised, Selection, Str, Value,
    View,
};

use crate::declare::Label;
pub use emit::Dialect;
use emit::Emitter;
use read::{Entry, Node, Tree};
pub use read::{Manifests, Marks, read_manifests};

/// Appends the output of `--format yaml`, with its final newline.
pub fn write_document<'v>(cx: &Frame<'v>, value: Value<'v>, out: &mut String) -> Eval<()> {
    write(cx, value, Dialect::V2Unfolded, cx.settings().preserve_order, out)
}

/// Appends a document as a Go tool writes it.
pub fn write_as<'v>(
    cx: &Frame<'v>,
    value: Value<'v>,
    dialect: Dialect,
    out: &mut String,
) -> Eval<()> {
    write(cx, value, dialect, false, out)
}

/// As a Go tool's native function writes it.
pub(crate) fn to_string<'v>(cx: &Frame<'v>, value: Value<'v>, dialect: Dialect) -> Eval<Str<'v>> {
    cx.build_string(|out| write_as(cx, value, dialect, out))
}

fn write<'v>(
    cx: &Frame<'v>,
    value: Value<'v>,
    dialect: Dialect,
    keep_order: bool,
    out: &mut String,
) -> Eval<()> {
    let emitter = Emitter::new(dialect, out);
    let mut writer = Writer { cx, dialect, keep_order, emitter, fields: List::new() };
    writer.value(value, 0)?;
    writer.emitter.finish();
    Ok(())
}

struct Writer<'v, 'a> {
    cx: &'a Frame<'v>,
    dialect: Dialect,
    keep_order: bool,
    emitter: Emitter<'a>,
    /// The sorted fields of all open objects.
    fields: List<'v, Field<'v>>,
}

impl<'v> Writer<'v, '_> {
    fn value(&mut self, value: Value<'v>, depth: usize) -> Eval<()> {
        match value.view() {
            View::String(string) => {
                self.cx.check_string_length(self.emitter.written() + string.len())?;
                self.emitter.string(&string);
            }
            View::Object(object) => self.object(object, depth)?,
            View::Array(array) => self.array(array, depth)?,
            View::Number(number) => self.emitter.number(number),
            View::Boolean(boolean) => self.emitter.boolean(boolean),
            View::Null => self.emitter.null(),
            View::Function(function) => return Err(self.cx.cannot_manifest(function, "YAML")),
        }
        Ok(())
    }

    fn array(&mut self, array: Array<'v>, depth: usize) -> Eval<()> {
        let cx = self.cx;
        self.emitter.begin_sequence(array.len());
        for (index, element) in array.elements().iter().enumerate() {
            cx.check_output(depth, self.emitter.written())?;
            let written = element.force(cx).and_then(|value| self.value(value, depth + 1));
            written.map_err(|raised| cx.in_element(raised, index))?;
        }
        self.emitter.end_sequence();
        Ok(())
    }

    fn object(&mut self, object: Object<'v>, depth: usize) -> Eval<()> {
        let (cx, start) = (self.cx, self.fields.len());
        object.check_asserts(cx)?;
        // The order of keys has cycles, so the order that sorting starts from shows in the result.
        let is_usual = self.keep_order == cx.settings().preserve_order;
        for field in
            object.fields(cx, if is_usual { Selection::Output } else { Selection::Visible })?
        {
            self.fields.push(cx, field)?;
        }
        if !self.keep_order {
            emit::sort_keys(self.dialect, &mut self.fields[start..], |field| field.name.text());
        }
        self.emitter.begin_mapping(self.fields.len() - start);
        for index in start..self.fields.len() {
            let field = self.fields[index];
            cx.check_output(depth, self.emitter.written())?;
            self.emitter.key(&field.name);
            let written = field.read(cx).and_then(|value| self.value(value, depth + 1));
            written.map_err(|raised| cx.in_field(raised, &field.name))?;
        }
        self.emitter.end_mapping();
        self.fields.truncate(start);
        Ok(())
    }
}

/// How many recent mappings are remembered, so that later ones can share their table of names.
const RECENT_MAPPINGS: usize = 64;

pub(crate) fn to_value<'v>(
    cx: &Frame<'v>,
    text: Str<'v>,
    label: Label,
    dialect: read::Dialect,
) -> Eval<Value<'v>> {
    parse(cx, text, dialect, |fault| label.error(cx, &format!("is not valid YAML: {fault}")))
}

/// The documents of `text`, as Tanka reads what another program has printed.
pub fn read_as_tanka<'v>(
    cx: &Frame<'v>,
    text: Str<'v>,
    invalid: impl Fn(String) -> Raised,
) -> Eval<Array<'v>> {
    let documents = parse(cx, text, read::Dialect::Tanka, invalid)?;
    Ok(documents.as_array().expect("this dialect always gives an array"))
}

/// Every string that is a value in `text`, if that is YAML.
pub fn strings_in(text: &str) -> Option<impl Iterator<Item = String>> {
    let nodes = read::parse(text, read::Dialect::Tanka).ok()?.nodes;
    Some(nodes.into_iter().filter_map(|node| match node {
        Node::String(string) => Some(string.into_owned()),
        _ => None,
    }))
}

fn parse<'v>(
    cx: &Frame<'v>,
    text: Str<'v>,
    dialect: read::Dialect,
    invalid: impl Fn(String) -> Raised,
) -> Eval<Value<'v>> {
    let Tree { nodes, items, entries } = read::parse(&text, dialect).map_err(invalid)?;
    let mut values = List::<Lazy>::with_capacity(cx, nodes.len())?;
    let mut recent = [None; RECENT_MAPPINGS];
    for node in &nodes {
        let value = match node {
            Node::Null => Value::NULL,
            Node::Bool(boolean) => (*boolean).into(),
            Node::Number(number) => cx.number(*number)?,
            Node::String(text) => Str::new(cx, text)?.into(),
            Node::Sequence(range) => {
                let items = &items[range.clone()];
                Array::from_fn(cx, items.len(), |index| Ok(values[items[index] as usize]))?.into()
            }
            Node::Mapping(range) => {
                to_object(cx, &entries[range.clone()], &values, &mut recent)?.into()
            }
        };
        values.push(cx, value.into())?;
    }
    // The nodes borrow the text from where the collector cannot see it.
    std::hint::black_box(text);
    values.last().map_or(Ok(Value::NULL), |root| root.force(cx))
}

type Entries<'a> = &'a [Entry<'a>];

fn to_object<'v, 'a>(
    cx: &Frame<'v>,
    entries: Entries<'a>,
    values: &[Lazy<'v>],
    recent: &mut [Option<(Entries<'a>, Object<'v>)>; RECENT_MAPPINGS],
) -> Eval<Object<'v>> {
    let names = |entries: Entries<'a>| entries.iter().map(|entry| &*entry.0);
    let children = entries.iter().map(|entry| values[entry.1 as usize]);
    let mix = |hash: usize, name: &str| {
        hash * 31 + name.len() + name.bytes().next().map_or(0, usize::from)
    };
    let remembered = &mut recent[names(entries).take(4).fold(entries.len(), mix) % RECENT_MAPPINGS];
    if let Some((known, object)) = *remembered
        && names(known).eq(names(entries))
    {
        return object.with_same_names(cx, children);
    }
    let mut object = ObjectBuilder::with_capacity(cx, entries.len())?;
    for (name, child) in names(entries).zip(children) {
        object.insert(Str::new(cx, name)?, child);
    }
    Ok(remembered.insert((entries, object.finish())).1)
}
