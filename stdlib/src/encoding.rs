//! Bytes, digests and escapes.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use jitsonnet_runtime::json::{Escapes, write_quoted};
use jitsonnet_runtime::{Array, Eval, Frame, Str, Value, ops, text};
use sha2::Digest;

use crate::arrays::append;
use crate::declare::{FromValue, Label, Sequence, builtins};
use crate::plain::PlainVec;
use crate::strings::replace_all;

builtins! {
    "base64"("input") => base64,
    "base64Decode"("str") => base64_to_string,
    "base64DecodeBytes"("str") => base64_to_array,
    "decodeUTF8"("arr") => decode_utf8,
    "encodeUTF8"("str") => |cx: &Frame<'v>, string: Str<'v>| array_of(cx, string.as_bytes()),
    "escapeStringBash"("str_|str") => escape_bash,
    "escapeStringDollars"("str_|str") => escape_dollars,
    "escapeStringJson"("str_|str") => escape_json,
    "escapeStringPython"("str") => escape_json,
    "escapeStringXML"("str_|str") => escape_xml,
    "md5"("s|str") => digest::<md5::Md5>,
    "sha1"("s|str") => digest::<sha1::Sha1>,
    "sha256"("s|str") => digest::<sha2::Sha256>,
    "sha3"("s|str") => digest::<sha3::Sha3_512>,
    "sha512"("s|str") => digest::<sha2::Sha512>,
}

/// Go ignores the spare bits of the last character.
static BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

fn array_of<'v>(cx: &Frame<'v>, bytes: &[u8]) -> Eval<Array<'v>> {
    Array::from_fn(cx, bytes.len(), |index| Ok(usize::from(bytes[index]).into()))
}

fn bytes_of<'v>(cx: &Frame<'v>, array: Array<'v>, label: Label) -> Eval<PlainVec<u8>> {
    let byte = |value| {
        let byte = i32::from_value(value).and_then(|integer| u8::try_from(integer).ok());
        byte.ok_or_else(|| label.must(cx, "hold only whole numbers from 0 to 255", value))
    };
    array.elements().iter().map(|element| byte(element.force(cx)?)).collect()
}

fn decode_utf8<'v>(cx: &Frame<'v>, array: Array<'v>) -> Eval<Str<'v>> {
    Str::new(cx, &text::decode(&bytes_of(cx, array, Label("decodeUTF8", "arr"))?))
}

/// go-jsonnet admits only Latin-1 characters, and yet encodes their UTF-8.
fn base64<'v>(cx: &Frame<'v>, input: Sequence<'v>) -> Eval<Str<'v>> {
    let label = Label("base64", "input");
    let encode = |bytes: &[u8]| {
        cx.check_string_length(bytes.len().div_ceil(3) * 4)?;
        cx.build_string(|out| {
            BASE64.encode_string(bytes, out);
            Ok(())
        })
    };
    match input {
        Sequence::Array(array) => encode(&bytes_of(cx, array, label)?),
        Sequence::String(string) if string.is_ascii() || string.chars().all(|c| c <= '\u{ff}') => {
            encode(string.as_bytes())
        }
        Sequence::String(_) => {
            Err(label
                .error(cx, "has a character above U+00FF; pass it through std.encodeUTF8 first"))
        }
    }
}

/// Line breaks are skipped, but they count towards the length, as in go-jsonnet.
fn decode_base64<'v>(cx: &Frame<'v>, text: Str<'v>, label: Label) -> Eval<PlainVec<u8>> {
    if !text.len().is_multiple_of(4) {
        let complaint =
            format!("is not base64: its length, {}, is not a multiple of 4", text.len());
        return Err(label.error(cx, &complaint));
    }
    let decoded = match memchr::memchr2(b'\n', b'\r', text.as_bytes()) {
        Some(_) => BASE64.decode(text.replace(['\n', '\r'], "")),
        None => BASE64.decode(text.as_bytes()),
    };
    decoded.map_err(|cause| label.error(cx, &format!("is not base64: {cause}")))
}

fn base64_to_string<'v>(cx: &Frame<'v>, encoded: Str<'v>) -> Eval<Str<'v>> {
    Str::new(cx, &text::decode(&decode_base64(cx, encoded, Label("base64Decode", "str"))?))
}

fn base64_to_array<'v>(cx: &Frame<'v>, encoded: Str<'v>) -> Eval<Array<'v>> {
    array_of(cx, &decode_base64(cx, encoded, Label("base64DecodeBytes", "str"))?)
}

pub fn digest<'v, D: Digest>(cx: &Frame<'v>, string: Str<'v>) -> Eval<Str<'v>> {
    let digest = D::digest(string.as_bytes());
    let digits = &mut [0; 128][..digest.len() * 2];
    hex::encode_to_slice(digest, digits).expect("a byte takes two digits");
    Str::new(cx, str::from_utf8(digits).expect("digits are ASCII"))
}

fn escape_json<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Str<'v>> {
    let string = ops::to_string(cx, value)?;
    cx.build_string(|out| {
        write_quoted(out, &string, Escapes::Output);
        Ok(())
    })
}

fn escape_bash<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Str<'v>> {
    let inner = replace_all(cx, ops::to_string(cx, value)?, b"'", r#"'"'"'"#)?;
    cx.build_string(|out| ["'", &inner, "'"].into_iter().try_for_each(|part| append(cx, out, part)))
}

fn escape_dollars<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Str<'v>> {
    replace_all(cx, ops::to_string(cx, value)?, b"$", "$$")
}

fn escape_xml<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Str<'v>> {
    let string = ops::to_string(cx, value)?;
    cx.build_string(|out| {
        for character in string.chars() {
            match character {
                '"' => append(cx, out, "&quot;")?,
                '&' => append(cx, out, "&amp;")?,
                '\'' => append(cx, out, "&apos;")?,
                '<' => append(cx, out, "&lt;")?,
                '>' => append(cx, out, "&gt;")?,
                other => out.push(other),
            }
        }
        Ok(())
    })
}
