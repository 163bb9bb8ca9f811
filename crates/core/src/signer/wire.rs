//! The two types of RFC 4251 that OpenSSH's key files and its agent are made of.

pub(super) fn number(input: &mut &[u8]) -> Option<u32> {
    let (bytes, rest) = input.split_first_chunk()?;
    *input = rest;
    Some(u32::from_be_bytes(*bytes))
}

pub(super) fn string<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = number(input)?;
    input.split_off(..length as usize)
}
