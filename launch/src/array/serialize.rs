//! An array in a message: its type, its shape, and its bytes as one string of bytes.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_bytes::{ByteBuf, Bytes};

use super::Array;
use crate::Element;

#[derive(Serialize, Deserialize)]
struct Fields<'a, B> {
    element: Element,
    shape: Cow<'a, [u64]>,
    bytes: B,
}

impl Serialize for Array {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (shape, bytes) = (self.shape().into(), Bytes::new(self.bytes()));
        Fields { element: self.element, shape, bytes }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Array {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Fields { element, shape, bytes } = Fields::<ByteBuf>::deserialize(deserializer)?;
        Self::new(element, &shape, bytes.into_vec())
            .map_err(|error| de::Error::custom(error.summary()))
    }
}
