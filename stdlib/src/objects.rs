//! Looking into objects, and making new ones from them.

use jitsonnet_runtime::{
    Array, Eval, Field, Frame, Function, Lazy, List, Object, ObjectBuilder, Selection, Str, Value,
    View, defer,
};

use crate::declare::builtins;

builtins! {
    "get"("o", "f", "default", "inc_hidden") => get,
    "mapWithKey"("func", "obj") => map_with_key,
    "mergePatch"("target", "patch") => merge_patch,
    "objectFields"("o") => |cx: &Frame<'v>, o: Object<'v>| names(cx, o, false),
    "objectFieldsAll"("o") => |cx: &Frame<'v>, o: Object<'v>| names(cx, o, true),
    "objectFieldsEx"("obj", "hidden|inc_hidden") => names,
    "objectHas"("o", "f") => |cx: &Frame<'v>, o: Object<'v>, f: Str<'v>| o.has(cx, f, false),
    "objectHasAll"("o", "f") => |cx: &Frame<'v>, o: Object<'v>, f: Str<'v>| o.has(cx, f, true),
    "objectHasEx"("obj", "fname|f", "hidden|inc_hidden") => has,
    "objectKeysValues"("o") => |cx: &Frame<'v>, o: Object<'v>| entries(cx, o, false),
    "objectKeysValuesAll"("o") => |cx: &Frame<'v>, o: Object<'v>| entries(cx, o, true),
    "objectRemoveKey"("obj", "key") => |cx: &Frame<'v>, obj: Object<'v>, key: Str<'v>| obj.without(cx, key),
    "objectValues"("o") => |cx: &Frame<'v>, o: Object<'v>| values(cx, o, false),
    "objectValuesAll"("o") => |cx: &Frame<'v>, o: Object<'v>| values(cx, o, true),
    "prune"("a") => |cx: &Frame<'v>, a: Value<'v>| prune(cx, a, 0),
}

fn has<'v>(cx: &Frame<'v>, object: Object<'v>, name: Str<'v>, with_hidden: bool) -> Eval<bool> {
    object.has(cx, name, with_hidden)
}

fn get<'v>(
    cx: &Frame<'v>,
    object: Object<'v>,
    name: Str<'v>,
    default: Option<Lazy<'v>>,
    with_hidden: Option<bool>,
) -> Eval<Value<'v>> {
    // Reading would run the asserts even if the field is missing.
    if let Some(field) = object.field_named(cx, name, with_hidden.unwrap_or(true))? {
        return field.read(cx);
    }
    default.map_or(Ok(Value::NULL), |default| default.force(cx))
}

#[inline(always)]
fn list_fields<'v>(
    cx: &Frame<'v>,
    object: Object<'v>,
    with_hidden: bool,
    element: impl Fn(Field<'v>) -> Eval<Lazy<'v>>,
) -> Eval<Array<'v>> {
    let mut fields =
        object.fields(cx, if with_hidden { Selection::All } else { Selection::Visible })?;
    Array::from_fn(cx, fields.len(), |_| element(fields.next().expect("the length is exact")))
}

fn names<'v>(cx: &Frame<'v>, object: Object<'v>, with_hidden: bool) -> Eval<Array<'v>> {
    list_fields(cx, object, with_hidden, |field| Ok(field.name.into()))
}

fn values<'v>(cx: &Frame<'v>, object: Object<'v>, with_hidden: bool) -> Eval<Array<'v>> {
    list_fields(cx, object, with_hidden, |field| field.read_lazily(cx))
}

fn entries<'v>(cx: &Frame<'v>, object: Object<'v>, with_hidden: bool) -> Eval<Array<'v>> {
    let mut pattern = ObjectBuilder::with_capacity(cx, 2)?;
    pattern.insert(Str::new(cx, "key")?, Value::NULL);
    pattern.insert(Str::new(cx, "value")?, Value::NULL);
    let pattern = pattern.finish();
    list_fields(cx, object, with_hidden, |field| {
        let entry = [field.name.into(), field.read_lazily(cx)?];
        Ok(pattern.with_same_names(cx, entry.into_iter())?.into())
    })
}

fn map_with_key<'v>(
    cx: &Frame<'v>,
    function: Function<'v>,
    object: Object<'v>,
) -> Eval<Object<'v>> {
    let fields = object.fields(cx, Selection::Output)?;
    let mut mapped = ObjectBuilder::with_capacity(cx, fields.len())?;
    for Field { name, .. } in fields {
        let value = defer!(cx, "field of std.mapWithKey", move |cx| {
            let field = defer!(cx, "field read by std", move |cx| object.field(cx, name))?;
            function.call(cx, [name.into(), field])
        });
        mapped.insert(name, value?);
    }
    Ok(mapped.finish())
}

fn merge_patch<'v>(cx: &Frame<'v>, target: Lazy<'v>, patch: Value<'v>) -> Eval<Value<'v>> {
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
    for change in changes {
        merged.append_all(cx, old.take_before(change.name))?;
        let replaced =
            old.clone().next().filter(|field| field.name == change.name).and_then(|_| old.next());
        let value = change.read(cx)?;
        if !value.is_null() {
            let before = replaced.map_or(Ok(Value::NULL.into()), |field| field.read_lazily(cx))?;
            merged.append(change.name, patched_field(cx, before, value)?);
        }
    }
    merged.append_all(cx, old)?;
    if cx.settings().preserve_order {
        return Ok(in_order_of(cx, merged.finish(), [target, patch])?.into());
    }
    Ok(merged.finish().into())
}

/// Reading the result evaluates the old value even if the patch replaces it, as in go-jsonnet.
fn patched_field<'v>(cx: &Frame<'v>, before: Lazy<'v>, patch: Value<'v>) -> Eval<Lazy<'v>> {
    if before.ready().is_some() && patch.as_object().is_none() {
        return Ok(patch.into());
    }
    defer!(cx, "field of std.mergePatch", move |cx| merge_patch(
        cx,
        before.force(cx)?.into(),
        patch
    ))
}

/// `object` with its fields in the order in which `sources` first have them.
fn in_order_of<'v>(
    cx: &Frame<'v>,
    object: Object<'v>,
    sources: [Object<'v>; 2],
) -> Eval<Object<'v>> {
    let mut ordered = ObjectBuilder::with_capacity(cx, object.len(cx)?)?;
    for source in sources {
        for Field { name, .. } in source.fields(cx, Selection::Output)? {
            if object.has(cx, name, false)? {
                ordered.insert(name, Value::NULL);
            }
        }
    }
    for field in object.fields(cx, Selection::Visible)? {
        ordered.insert(field.name, field.read_lazily(cx)?);
    }
    Ok(ordered.finish())
}

fn prune<'v>(cx: &Frame<'v>, value: Value<'v>, depth: usize) -> Eval<Value<'v>> {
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
                if let Some(content) = content(cx, field.read(cx)?, depth + 1)? {
                    match cx.settings().preserve_order {
                        true => kept.insert(field.name, content),
                        false => kept.append(field.name, content),
                    }
                }
            }
            Ok(kept.finish().into())
        }
        _ => Ok(value),
    }
}

/// The pruned value, unless nothing is left of it.
#[inline(always)]
fn content<'v>(cx: &Frame<'v>, value: Value<'v>, depth: usize) -> Eval<Option<Value<'v>>> {
    let is_container = value.as_array().is_some() || value.as_object().is_some();
    let pruned = if is_container { prune(cx, value, depth)? } else { value };
    let is_empty = match pruned.view() {
        View::Null => true,
        View::Array(array) => array.is_empty(),
        View::Object(object) => object.len(cx)? == 0,
        _ => false,
    };
    Ok((!is_empty).then_some(pruned))
}
