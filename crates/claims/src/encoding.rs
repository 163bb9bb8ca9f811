//! The one encoding of values. Every list and string follows its length, in four bytes.

use heirloom_core::envelope::Reader;

use crate::limits::MAX_DEPTH;
use crate::{Error, Path, Value};

pub fn write_bytes(out: &mut Vec<u8>, bytes: impl AsRef<[u8]>) {
    write_list(out, bytes.as_ref(), |out, &byte| out.push(byte));
}

pub fn write_list<T>(
    out: &mut Vec<u8>,
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    write: impl Fn(&mut Vec<u8>, T),
) {
    let items = items.into_iter();
    out.extend((items.len() as u32).to_be_bytes());
    items.for_each(|item| write(out, item));
}

/// A flag, and the item if that is set.
pub fn write_option<T>(out: &mut Vec<u8>, item: &Option<T>, write: impl Fn(&T, &mut Vec<u8>)) {
    out.push(item.is_some().into());
    item.iter().for_each(|item| write(item, out));
}

pub fn read_option<T>(
    input: &mut Reader<'_>,
    read: impl Fn(&mut Reader<'_>) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    input.choice("flag", &[false, true], u8::from)?.then(|| read(input)).transpose()
}

pub fn write_path(out: &mut Vec<u8>, path: &Path) {
    write_value(out, &path.to_value());
}

pub fn write_value(out: &mut Vec<u8>, value: &Value) {
    let mut tagged = |tag, bytes: &[u8]| {
        out.push(tag);
        write_bytes(out, bytes);
    };
    match value {
        Value::Null => out.push(0),
        Value::Boolean(boolean) => out.push(1 + u8::from(*boolean)),
        Value::Integer(_) | Value::Decimal(_) => tagged(3, value.to_string().as_bytes()),
        Value::Text(text) => tagged(4, text.as_bytes()),
        Value::Bytes(bytes) => tagged(5, bytes),
        Value::Array(elements) => {
            out.push(6);
            write_list(out, elements, write_value);
        }
        Value::Object(members) => {
            out.push(7);
            write_list(out, members, |out, (key, value)| {
                write_bytes(out, key);
                write_value(out, value);
            });
        }
    }
}

/// Every item takes a byte or more, so a false count allocates no more than the input allows.
pub fn read_list<T, C: FromIterator<T>>(
    input: &mut Reader<'_>,
    read: impl Fn(&mut Reader<'_>) -> Result<T, Error>,
) -> Result<C, Error> {
    (0..input.u32()?).map(|_| read(input)).collect()
}

pub fn read_path(input: &mut Reader<'_>) -> Result<Path, Error> {
    Path::from_value(&read_value(input)?).map_err(|_| input.damaged("a path is malformed"))
}

/// It takes members in any order, so the caller encodes the result again to refuse other spellings.
pub fn read_value(input: &mut Reader<'_>) -> Result<Value, Error> {
    read_nested(input, 0)
}

fn read_nested(input: &mut Reader<'_>, depth: usize) -> Result<Value, Error> {
    let inner = |input: &mut Reader<'_>| read_nested(input, depth + 1);
    let value = match input.u8()? {
        0 => Some(Value::Null),
        tag @ (1 | 2) => Some(Value::Boolean(tag == 2)),
        3 => Value::number(&read_text(input)?),
        4 => Some(Value::Text(read_text(input)?)),
        5 => Some(Value::Bytes(read_bytes(input)?)),
        6 if depth < MAX_DEPTH => Some(Value::Array(read_list(input, inner)?)),
        7 if depth < MAX_DEPTH => {
            Some(Value::Object(read_list(input, |input| Ok((read_text(input)?, inner(input)?)))?))
        }
        _ => None,
    };
    value.ok_or_else(|| input.damaged("a value is malformed"))
}

pub fn read_bytes(input: &mut Reader<'_>) -> Result<Vec<u8>, Error> {
    read_list(input, |input| input.u8())
}

pub fn read_text(input: &mut Reader<'_>) -> Result<String, Error> {
    String::from_utf8(read_bytes(input)?).map_err(|_| input.damaged("its text is not UTF-8"))
}
