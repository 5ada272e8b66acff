//! Writing a protobuf field whose length is known.

use prost::encoding::{WireType, encode_key, encode_varint};

pub fn write_header(number: u32, length: usize, out: &mut Vec<u8>) {
    encode_key(number, WireType::LengthDelimited, out);
    encode_varint(length as u64, out);
}

pub fn write_bytes(number: u32, bytes: &[u8], out: &mut Vec<u8>) {
    write_header(number, bytes.len(), out);
    out.extend_from_slice(bytes);
}
