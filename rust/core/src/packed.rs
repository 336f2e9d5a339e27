//! Arrays of plain numbers, stored as their little-endian bytes so that saving is a copy.
//!
//! Use as `#[serde(with = "crate::packed")]`.

use bytemuck::Pod;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

const _: () = assert!(cfg!(target_endian = "little"));

pub fn serialize<T: Pod, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(values))
}

pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(source: D) -> Result<Vec<T>, D::Error> {
    let bytes = <&[u8]>::deserialize(source)?;
    if !bytes.len().is_multiple_of(size_of::<T>()) {
        return Err(D::Error::custom("an array ends inside an element"));
    }
    Ok(bytemuck::pod_collect_to_vec(bytes))
}
