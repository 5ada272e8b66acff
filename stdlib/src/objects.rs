//! Looking into objects, and making new ones from them.

use jitsonnet_runtime::{
    Array, Deferred, Eval, Field, Frame, Function, Lazy, List, Object, ObjectBuilder, Selection,
    Str, Value, View,
};

use crate::declare::builtins;
use crate::mapping::operand;

builtins! {
    "get"("o", "f", "default", "inc_hidden") => get,
    "mapWithKey"("func", "obj") => map_with_key,
    "mergePatch"("target", "patch") => merge_patch,
    "objectFields"("o") => |cx: &Frame, o: Object| names(cx, o, false),
    "objectFieldsAll"("o") => |cx: &Frame, o: Object| names(cx, o, true),
    "objectFieldsEx"("obj", "hidden|inc_hidden") => names,
    "objectHas"("o", "f") => |cx: &Frame, o: Object, f: Str| o.has(cx, f, false),
    "objectHasAll"("o", "f") => |cx: &Frame, o: Object, f: Str| o.has(cx, f, true),
    "objectHasEx"("obj", "fname|f", "hidden|inc_hidden") => has,
    "objectKeysValues"("o") => |cx: &Frame, o: Object| entries(cx, o, false),
    "objectKeysValuesAll"("o") => |cx: &Frame, o: Object| entries(cx, o, true),
    "objectRemoveKey"("obj", "key") => |cx: &Frame, obj: Object, key: Str| obj.without(cx, key),
    "objectValues"("o") => |cx: &Frame, o: Object| values(cx, o, false),
    "objectValuesAll"("o") => |cx: &Frame, o: Object| values(cx, o, true),
    "prune"("a") => |cx: &Frame, a: Value| prune(cx, a, 0),
}

static FIELD: Deferred = Deferred {
    name: "field read by std",
    run: |cx, object, name| operand::<Object>(object).field(cx, operand(name)),
};

fn has(cx: &Frame, object: Object, name: Str, with_hidden: bool) -> Eval<bool> {
    object.has(cx, name, with_hidden)
}

fn get(
    cx: &Frame,
    object: Object,
    name: Str,
    default: Option<Lazy>,
    with_hidden: Option<bool>,
) -> Eval<Value> {
    // Reading would run the asserts even if the field is missing.
    if object.has(cx, name, with_hidden.unwrap_or(true))? {
        return object.field(cx, name);
    }
    default.map_or(Ok(Value::NULL), |default| default.force(cx))
}

#[inline(always)]
fn list_fields(
    cx: &Frame,
    object: Object,
    with_hidden: bool,
    element: impl Fn(Field) -> Eval<Lazy>,
) -> Eval<Array> {
    let mut fields =
        object.fields(cx, if with_hidden { Selection::All } else { Selection::Visible })?;
    Array::from_fn(cx, fields.len(), |_| element(fields.next().expect("the length is exact")))
}

fn names(cx: &Frame, object: Object, with_hidden: bool) -> Eval<Array> {
    list_fields(cx, object, with_hidden, |field| Ok(field.name.into()))
}

fn values(cx: &Frame, object: Object, with_hidden: bool) -> Eval<Array> {
    list_fields(cx, object, with_hidden, |field| object.read_lazily(cx, field))
}

fn entries(cx: &Frame, object: Object, with_hidden: bool) -> Eval<Array> {
    let mut shape = ObjectBuilder::with_capacity(cx, 2)?;
    shape.insert(Str::new(cx, "key")?, Value::NULL);
    shape.insert(Str::new(cx, "value")?, Value::NULL);
    let shape = shape.finish();
    list_fields(cx, object, with_hidden, |field| {
        let entry = [field.name.into(), object.read_lazily(cx, field)?];
        Ok(shape.with_same_names(cx, entry.into_iter())?.into())
    })
}

fn map_with_key(cx: &Frame, function: Function, object: Object) -> Eval<Object> {
    static MAPPED: Deferred = Deferred {
        name: "field of std.mapWithKey",
        run: |cx, shared, name| {
            let shared = operand::<Array>(shared).elements();
            operand::<Function>(shared[0])
                .call(cx, [name, Lazy::defer(cx, &FIELD, shared[1], name)?])
        },
    };
    let shared = Array::from_slice(cx, &[function.into(), object.into()])?;
    let fields = object.fields(cx, Selection::Output)?;
    let mut mapped = ObjectBuilder::with_capacity(cx, fields.len())?;
    for Field { name, .. } in fields {
        mapped.insert(name, Lazy::defer(cx, &MAPPED, shared, name)?);
    }
    Ok(mapped.finish())
}

fn merge_patch(cx: &Frame, target: Lazy, patch: Value) -> Eval<Value> {
    let Some(patch) = patch.as_object() else {
        return Ok(patch);
    };
    let target = match target.force(cx)?.as_object() {
        Some(target) => target,
        None => ObjectBuilder::with_capacity(cx, 0)?.finish(),
    };
    // Merging in order of name needs no lookup, and leaves the result with nothing to sort.
    let mut old = target.fields(cx, Selection::Visible)?;
    let changes = patch.fields(cx, Selection::Visible)?;
    let mut merged = ObjectBuilder::with_capacity(cx, old.len() + changes.len())?;
    let mut next = old.next();
    for change in changes {
        let mut replaced = None;
        while let Some(field) = next.filter(|field| *field.name <= *change.name) {
            if field.name == change.name {
                replaced = next;
            } else {
                merged.append(field.name, target.read_lazily(cx, field)?);
            }
            next = old.next();
        }
        let value = patch.read(cx, change)?;
        if !value.is_null() {
            let before =
                replaced.map_or(Ok(Value::NULL.into()), |field| target.read_lazily(cx, field))?;
            merged.append(change.name, patched_field(cx, before, value)?);
        }
    }
    for field in next.into_iter().chain(old) {
        merged.append(field.name, target.read_lazily(cx, field)?);
    }
    if cx.settings().preserve_order {
        return Ok(in_order_of(cx, merged.finish(), [target, patch])?.into());
    }
    Ok(merged.finish().into())
}

/// Reading the result evaluates the old value even if the patch replaces it, as in go-jsonnet.
fn patched_field(cx: &Frame, before: Lazy, patch: Value) -> Eval<Lazy> {
    static PATCHED: Deferred = Deferred {
        name: "field of std.mergePatch",
        run: |cx, before, patch| merge_patch(cx, before.force(cx)?.into(), operand(patch)),
    };
    if before.ready().is_some() && patch.as_object().is_none() {
        return Ok(patch.into());
    }
    Lazy::defer(cx, &PATCHED, before, patch)
}

/// `object` with its fields in the order in which `sources` first have them.
fn in_order_of(cx: &Frame, object: Object, sources: [Object; 2]) -> Eval<Object> {
    let mut ordered = ObjectBuilder::with_capacity(cx, object.len(cx)?)?;
    for source in sources {
        for Field { name, .. } in source.fields(cx, Selection::Output)? {
            if object.has(cx, name, false)? {
                ordered.insert(name, Value::NULL);
            }
        }
    }
    for field in object.fields(cx, Selection::Visible)? {
        ordered.insert(field.name, object.read_lazily(cx, field)?);
    }
    Ok(ordered.finish())
}

fn prune(cx: &Frame, value: Value, depth: usize) -> Eval<Value> {
    match value.view() {
        View::Array(array) => {
            cx.check_output(depth, 0)?;
            let mut kept = List::with_capacity(cx, array.len())?;
            for element in array.elements() {
                if let Some(content) = content(cx, element.force(cx)?, depth + 1)? {
                    kept.push(cx, content.into())?;
                }
            }
            Ok(Array::from_list(cx, kept)?.into())
        }
        View::Object(object) => {
            cx.check_output(depth, 0)?;
            let fields = object.fields(cx, Selection::Output)?;
            let mut kept = ObjectBuilder::with_capacity(cx, fields.len())?;
            for field in fields {
                if let Some(content) = content(cx, object.read(cx, field)?, depth + 1)? {
                    kept.insert(field.name, content);
                }
            }
            Ok(kept.finish().into())
        }
        _ => Ok(value),
    }
}

/// The pruned value, unless nothing is left of it.
fn content(cx: &Frame, value: Value, depth: usize) -> Eval<Option<Value>> {
    let pruned = prune(cx, value, depth)?;
    let is_empty = match pruned.view() {
        View::Null => true,
        View::Array(array) => array.is_empty(),
        View::Object(object) => object.len(cx)? == 0,
        _ => false,
    };
    Ok((!is_empty).then_some(pruned))
}
