//! Envoy's types, as tables that the encoder can follow quickly.

use std::fs::File;
use std::path::PathBuf;

use jitsonnet_repository::read_limited;
use jitsonnet_runtime::Error;
use prost_reflect::{DescriptorPool, EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor};
use rustc_hash::FxHashMap;

use super::roles::{self, Role, Special};
use crate::resource::{self, PerKind};

const ENVOY: &[u8] = include_bytes!("../../types/envoy.binpb");
const MOST_MEBIBYTES: u64 = 64;

pub struct Types {
    pool: DescriptorPool,
    messages: Vec<Message>,
    by_name: FxHashMap<String, usize>,
    kinds: PerKind<usize>,
}

pub(super) struct Message {
    pub descriptor: MessageDescriptor,
    pub special: Option<Special>,
    /// In order of name, which is the order in which they are written.
    pub fields: Vec<Field>,
    /// Both spellings of each field.
    pub positions: FxHashMap<Box<str>, usize>,
}

pub(super) struct Field {
    pub name: Box<str>,
    pub number: u32,
    pub holds: Type,
    pub count: Count,
    /// Which `oneof` it is in.
    pub choice: Option<usize>,
    pub is_sensitive: bool,
    pub role: Option<Role>,
}

pub(super) enum Type {
    Message(usize),
    Enum(EnumDescriptor),
    Scalar(Kind),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Count {
    /// Its default value is not written.
    Plain,
    Optional,
    List,
    PackedList,
    Map,
}

impl Types {
    /// Each of `more` is a `FileDescriptorSet`. Where it has a file that we have, ours is kept.
    pub fn load(more: &[PathBuf]) -> Result<Types, Error> {
        let mut pool = DescriptorPool::decode(ENVOY).expect("the built-in descriptors are valid");
        for path in more {
            let bytes = File::open(path).and_then(|file| read_limited(file, MOST_MEBIBYTES));
            let added = bytes.map_err(|cause| cause.to_string()).and_then(|bytes| {
                (pool.decode_file_descriptor_set(&*bytes)).map_err(|cause| {
                    format!("{cause}; expected the output of protoc --include_imports --descriptor_set_out")
                })
            });
            added.map_err(|cause| Error::io(format!("--types {}: {cause}", path.display())))?;
        }
        let names = pool.all_messages().map(|message| message.full_name().to_owned());
        let (by_name, kinds) = (names.zip(0..).collect(), PerKind::default());
        let mut types = Types { by_name, kinds, messages: Vec::new(), pool };
        for kind in resource::Kind::ALL {
            types.kinds[kind] = types.position(kind.type_url()).expect("it is built in");
        }
        types.messages = types.pool.all_messages().map(|message| types.table(message)).collect();
        Ok(types)
    }

    fn table(&self, descriptor: MessageDescriptor) -> Message {
        let mut sorted: Vec<_> = descriptor.fields().collect();
        sorted.sort_by(|a, b| a.name().cmp(b.name()));
        let spellings = sorted.iter().enumerate().flat_map(|(position, field)| {
            [field.json_name(), field.name()].map(|name| (name.into(), position))
        });
        Message {
            special: roles::of_message(descriptor.full_name()),
            positions: spellings.collect(),
            fields: sorted.iter().map(|field| self.field(field)).collect(),
            descriptor,
        }
    }

    fn field(&self, field: &FieldDescriptor) -> Field {
        let sensitive = || self.pool.get_extension_by_name("udpa.annotations.sensitive");
        let is_marked = |mark| field.options().get_extension(&mark).as_bool() == Some(true);
        let choice = field.containing_oneof();
        Field {
            name: field.name().into(),
            number: field.number(),
            holds: match field.kind() {
                Kind::Message(message) => Type::Message(self.by_name[message.full_name()]),
                Kind::Enum(values) => Type::Enum(values),
                scalar => Type::Scalar(scalar),
            },
            count: match () {
                _ if field.is_map() => Count::Map,
                _ if field.is_packed() => Count::PackedList,
                _ if field.is_list() => Count::List,
                _ if field.supports_presence() => Count::Optional,
                _ => Count::Plain,
            },
            choice: field.parent_message().oneofs().position(|one| Some(one) == choice),
            is_sensitive: field.field_descriptor_proto().options.is_some()
                && sensitive().is_some_and(is_marked),
            role: roles::of_field(field.full_name()),
        }
    }

    pub(super) fn message(&self, position: usize) -> &Message {
        &self.messages[position]
    }

    /// As in every `Any`, only what follows the last slash counts.
    fn position(&self, url: &str) -> Option<usize> {
        self.by_name.get(url.rsplit_once('/')?.1).copied()
    }

    pub(super) fn by_url(&self, url: &str) -> Option<&Message> {
        Some(self.message(self.position(url)?))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.messages.iter().map(|message| message.descriptor.full_name())
    }

    pub(super) fn of_kind(&self, kind: resource::Kind) -> &Message {
        self.message(self.kinds[kind])
    }

    pub fn descriptor(&self, kind: resource::Kind) -> &MessageDescriptor {
        &self.of_kind(kind).descriptor
    }
}
