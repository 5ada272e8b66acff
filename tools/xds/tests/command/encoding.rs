//! Random messages of every type go to JSON with `prost-reflect`, and must come back from our encoder.

use prost::Message;
use prost_reflect::prost_types::field_descriptor_proto::{Label, Type};
use prost_reflect::prost_types::{
    DescriptorProto, FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet,
};
use prost_reflect::{
    DescriptorPool, DynamicMessage, Kind, MapKey, MessageDescriptor, ReflectMessage,
    SerializeOptions, Value,
};
use serde_json::{Value as Json, json};

use crate::support::process::Project;

/// Each is also the name of a resource of every kind, so that any reference is good.
const TEXTS: [&str; 2] = ["é\"\n", "plain"];

fn random_value(kind: &Kind, depth: u32, random: &mut fastrand::Rng) -> Value {
    let bits = random.u64(..) >> random.u32(..64) ^ if random.bool() { 0 } else { u64::MAX };
    match kind {
        Kind::Double => Value::F64(f64::from(bits as i32) / 8.0),
        Kind::Float => Value::F32(f32::from(bits as i16) / 8.0),
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => Value::I32(bits as i32),
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => Value::I64(bits as i64),
        Kind::Uint32 | Kind::Fixed32 => Value::U32(bits as u32),
        Kind::Uint64 | Kind::Fixed64 => Value::U64(bits),
        Kind::Bool => Value::Bool(random.bool()),
        Kind::String => Value::String(random.choice(TEXTS).unwrap().to_owned()),
        Kind::Bytes => Value::Bytes((0..random.u8(..200)).map(|_| random.u8(..)).collect()),
        Kind::Enum(values) => Value::EnumNumber(random.choice(values.values()).unwrap().number()),
        Kind::Message(message) => Value::Message(random_message(message, depth + 1, random)),
    }
}

fn random_message(
    descriptor: &MessageDescriptor,
    depth: u32,
    random: &mut fastrand::Rng,
) -> DynamicMessage {
    let fixed = match descriptor.full_name().strip_prefix("google.protobuf.") {
        Some("Any") => {
            json!({ "@type": "type.googleapis.com/google.protobuf.Duration", "value": "1s" })
        }
        Some("Duration") => json!(random.choice(["0s", "-1.500s", "0.000000001s", "3600s"])),
        Some("Timestamp") => json!("2026-01-31T12:00:00.250Z"),
        Some("FieldMask") => json!("a.bC,d"),
        Some("Value") => {
            random.choice([json!([null, 1.5, { "a": true, "": "" }]), json!(0), json!("")]).unwrap()
        }
        _ => Json::Null,
    };
    if !fixed.is_null() {
        return DynamicMessage::deserialize(descriptor.clone(), fixed).unwrap();
    }
    let mut message = DynamicMessage::new(descriptor.clone());
    for field in descriptor.fields() {
        let is_name = field.name().ends_with("name") && field.kind() == Kind::String;
        if !is_name && (depth > 2 || (depth > 0 && random.bool())) {
            continue;
        }
        let value = match field.kind() {
            Kind::Message(entry) if field.is_map() => {
                let key = random_value(&entry.map_entry_key_field().kind(), depth, random);
                let key: MapKey = key.into_map_key().unwrap();
                Value::Map(
                    [(key, random_value(&entry.map_entry_value_field().kind(), depth, random))]
                        .into(),
                )
            }
            kind if field.is_list() => {
                Value::List((0..2).map(|_| random_value(&kind, depth, random)).collect())
            }
            kind => random_value(&kind, depth, random),
        };
        message.set_field(&field, value);
    }
    message
}

/// Envoy's own types lack some kinds of number.
fn numbers() -> FileDescriptorSet {
    let kinds = (1..=18).filter_map(|it| Type::try_from(it).ok());
    let kinds = kinds.filter(|it| !matches!(it, Type::Group | Type::Message | Type::Enum));
    let fields = kinds.flat_map(|kind| [(kind, Label::Optional), (kind, Label::Repeated)]).zip(1..);
    let field = fields.map(|((kind, label), number)| FieldDescriptorProto {
        name: Some(format!("field_{number}")),
        number: Some(number),
        r#type: Some(kind.into()),
        label: Some(label.into()),
        ..Default::default()
    });
    let message = DescriptorProto {
        name: Some("Numbers".into()),
        field: field.collect(),
        ..Default::default()
    };
    let (name, package, syntax) =
        (Some("acme.proto".into()), Some("acme".into()), Some("proto3".into()));
    FileDescriptorSet {
        file: vec![FileDescriptorProto {
            name,
            package,
            syntax,
            message_type: vec![message],
            ..Default::default()
        }],
    }
}

fn as_any(message: &DynamicMessage, has_proto_names: bool) -> Json {
    let options = SerializeOptions::new().use_proto_field_name(has_proto_names);
    let mut json = message.serialize_with_options(serde_json::value::Serializer, &options).unwrap();
    json["@type"] = format!("type.googleapis.com/{}", message.descriptor().full_name()).into();
    json
}

#[test]
fn every_type_survives_in_both_spellings() {
    let mut pool = DescriptorPool::decode(&include_bytes!("../../types/envoy.binpb")[..]).unwrap();
    pool.add_file_descriptor_set(numbers()).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let types = pool
        .all_messages()
        .filter(|it| !it.is_map_entry() && it.package_name() != "google.protobuf");
    let messages: Vec<_> =
        types.map(|descriptor| random_message(&descriptor, 0, &mut random)).collect();
    assert!(messages.len() > 1000);
    let options = |has_proto_names| -> Json {
        messages
            .iter()
            .map(|it| (it.descriptor().full_name().to_owned(), as_any(it, has_proto_names)))
            .collect()
    };
    let expected = options(true);
    for given in [options(false), expected.clone()] {
        let (named, clusters) =
            (TEXTS.map(|it| json!({ "name": it })), TEXTS.map(|it| json!({ "clusterName": it })));
        let holder = json!({ "name": "plain", "typed_extension_protocol_options": given });
        let program = json!({ "clusters": [holder, named[0]], "endpoints": clusters, "routes": named, "secrets": named });
        let project = Project::new(&program.to_string());
        std::fs::write(project.path("acme.binpb"), numbers().encode_to_vec()).unwrap();
        let output = project
            .command(&["--print", "--show-secrets", "--types", "acme.binpb"])
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let printed: Json = serde_json::from_slice(&output.stdout).unwrap();
        for (name, wanted) in expected.as_object().unwrap() {
            assert_eq!(printed["clusters"][0]["typed_extension_protocol_options"][name], *wanted);
        }
    }
}
