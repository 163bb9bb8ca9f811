//! CBOR put together from parts that are encoded already.

use heirloom_claims::Value;
use heirloom_claims::cbor::{Major, write_head};

pub(crate) const NULL: [u8; 1] = [0xf6];

fn headed(major: Major, argument: u64, content: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    write_head(&mut out, major, argument);
    out.extend(content);
    out
}

pub(crate) fn text(text: &str) -> Vec<u8> {
    headed(Major::Text, text.len() as u64, text.as_bytes())
}

pub(crate) fn bytes(bytes: &[u8]) -> Vec<u8> {
    headed(Major::Bytes, bytes.len() as u64, bytes)
}

pub(crate) fn tagged(tag: u64, item: &[u8]) -> Vec<u8> {
    headed(Major::Tag, tag, item)
}

pub(crate) fn array(items: &[Vec<u8>]) -> Vec<u8> {
    headed(Major::Array, items.len() as u64, &items.concat())
}

pub(crate) fn map(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let members = members.iter().map(|(key, value)| [text(key), value.clone()]);
    map_of(&Vec::from_iter(members))
}

pub(crate) fn map_of(members: &[[Vec<u8>; 2]]) -> Vec<u8> {
    headed(Major::Map, members.len() as u64, &members.as_flattened().concat())
}

pub(crate) fn integer(integer: i128) -> Vec<u8> {
    let (major, argument) =
        if integer < 0 { (Major::Negative, !integer) } else { (Major::Unsigned, integer) };
    headed(major, argument as u64, &[])
}

/// A value that came from CBOR, which reads back as the same.
pub(crate) fn value(own: &Value) -> Vec<u8> {
    match own {
        Value::Boolean(boolean) => vec![0xf4 + u8::from(*boolean)],
        Value::Integer(number) => integer((*number).into()),
        Value::Decimal(number) => number.as_str().parse().map(integer).unwrap_or_else(|_| {
            let float: f64 = number.as_str().parse().unwrap_or(f64::NAN);
            [&[0xfb], &float.to_be_bytes()[..]].concat()
        }),
        Value::Text(content) => text(content),
        Value::Bytes(content) => bytes(content),
        Value::Array(elements) => array(&Vec::from_iter(elements.iter().map(value))),
        Value::Object(members) => {
            map(&Vec::from_iter(members.iter().map(|(key, own)| (&**key, value(own)))))
        }
        _ => NULL.into(),
    }
}
