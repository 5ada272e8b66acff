//! Real YAML, to and from values. [`emit`] and [`read`] know only text.

pub(crate) mod emit;
pub(crate) mod read;

use jitsonnet_runtime::{
    Array, Eval, Field, Frame, Lazy, List, Object, ObjectBuilder, Selection, Str, Value, View,
};

use crate::declare::Label;
use crate::mapping::operand;
use emit::{Dialect, Emitter};
use read::{Entry, Node, Tree};

/// Appends the output of `--format yaml`, with its final newline.
pub fn write_document(cx: &Frame, value: Value, out: &mut String) -> Eval<()> {
    write(cx, value, Dialect::V2Unfolded, cx.settings().preserve_order, out)
}

/// As a Go tool's native function writes it.
pub(crate) fn to_string(cx: &Frame, value: Value, dialect: Dialect) -> Eval<Str> {
    cx.build_string(|out| write(cx, value, dialect, false, out))
}

fn write(
    cx: &Frame,
    value: Value,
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

struct Writer<'a> {
    cx: &'a Frame,
    dialect: Dialect,
    keep_order: bool,
    emitter: Emitter<'a>,
    /// The sorted fields of all open objects.
    fields: List<Field>,
}

impl Writer<'_> {
    fn value(&mut self, value: Value, depth: usize) -> Eval<()> {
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

    fn array(&mut self, array: Array, depth: usize) -> Eval<()> {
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

    fn object(&mut self, object: Object, depth: usize) -> Eval<()> {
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
            let written = object.read(cx, field).and_then(|value| self.value(value, depth + 1));
            written.map_err(|raised| cx.in_field(raised, &field.name))?;
        }
        self.emitter.end_mapping();
        self.fields.truncate(start);
        Ok(())
    }
}

/// How many recent mappings are remembered, so that later ones can share their table of names.
const SHAPES: usize = 64;

pub(crate) fn to_value(cx: &Frame, text: Str, label: Label, dialect: read::Dialect) -> Eval<Value> {
    let invalid = |fault| label.error(cx, &format!("is not valid YAML: {fault}"));
    let Tree { nodes, items, entries } = read::parse(&text, dialect).map_err(invalid)?;
    let mut values = List::<Lazy>::with_capacity(cx, nodes.len())?;
    let mut shapes = [None; SHAPES];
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
                to_object(cx, &entries[range.clone()], &values, &mut shapes)?.into()
            }
        };
        values.push(cx, value.into())?;
    }
    // The nodes borrow the text from where the collector cannot see it.
    std::hint::black_box(text);
    Ok(values.last().map_or(Value::NULL, |&root| operand(root)))
}

type Entries<'a> = &'a [Entry<'a>];

fn to_object<'a>(
    cx: &Frame,
    entries: Entries<'a>,
    values: &[Lazy],
    shapes: &mut [Option<(Entries<'a>, Object)>; SHAPES],
) -> Eval<Object> {
    let names = |entries: Entries<'a>| entries.iter().map(|entry| &*entry.0);
    let children = entries.iter().map(|entry| values[entry.1 as usize]);
    let mix = |hash: usize, name: &str| {
        hash * 31 + name.len() + name.bytes().next().map_or(0, usize::from)
    };
    let shape = &mut shapes[names(entries).take(4).fold(entries.len(), mix) % SHAPES];
    if let Some((known, object)) = *shape
        && names(known).eq(names(entries))
    {
        return object.with_same_names(cx, children);
    }
    let mut object = ObjectBuilder::with_capacity(cx, entries.len())?;
    for (name, child) in names(entries).zip(children) {
        object.insert(Str::new(cx, name)?, child);
    }
    Ok(shape.insert((entries, object.finish())).1)
}
