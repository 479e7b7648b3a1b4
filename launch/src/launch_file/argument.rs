//! One of a launch's `args`.

use std::fmt;
use std::str::FromStr;

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Element, Number};

/// It displays and parses as a launch file writes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Argument {
    /// An integer or a float of the parameter's size.
    Number(Number),
    Bool(bool),
    /// A buffer's address plus `offset` bytes.
    Buffer {
        name: String,
        offset: i64,
    },
    /// A texture object over the buffer of this name.
    Texture(String),
    Typed(Element, Number),
    /// Typed scalars and addresses, each at its natural alignment.
    Struct(Vec<Argument>),
}

impl Argument {
    /// The address of a buffer's start.
    pub fn buffer(name: &str) -> Self {
        Self::Buffer { name: name.to_owned(), offset: 0 }
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&super::write::inline(self).map_err(|_| fmt::Error)?)
    }
}

impl FromStr for Argument {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(number) = text.parse() {
            return Ok(Self::Number(number));
        }
        let value = toml::de::ValueDeserializer::parse(text.trim());
        value.and_then(Self::deserialize).map_err(|error| error.message().to_owned())
    }
}

impl Serialize for Argument {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(serializer),
            Self::Bool(truth) => truth.serialize(serializer),
            Self::Buffer { name, offset: 0 } => name.serialize(serializer),
            Self::Buffer { name, offset } => {
                let mut map = serializer.serialize_map(Some(2))?;
                map.serialize_entry("buffer", name)?;
                map.serialize_entry("offset", offset)?;
                map.end()
            }
            Self::Texture(name) => serializer.collect_map([("texture", name)]),
            Self::Typed(element, number) => serializer.collect_map([(element.name(), number)]),
            Self::Struct(fields) => fields.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Argument {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor)
    }
}

struct Visitor;

impl<'de> de::Visitor<'de> for Visitor {
    type Value = Argument;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, a buffer's name, a table such as { i32 = 3 }, or a list of those")
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Argument, E> {
        Ok(Argument::Bool(truth))
    }

    fn visit_i64<E>(self, n: i64) -> Result<Argument, E> {
        Ok(Argument::Number(n.into()))
    }

    fn visit_u64<E>(self, n: u64) -> Result<Argument, E> {
        Ok(Argument::Number(Number::Integer(n.into())))
    }

    fn visit_i128<E>(self, n: i128) -> Result<Argument, E> {
        Ok(Argument::Number(Number::Integer(n)))
    }

    fn visit_u128<E: de::Error>(self, n: u128) -> Result<Argument, E> {
        self.visit_i128(n.try_into().map_err(E::custom)?)
    }

    fn visit_f64<E>(self, x: f64) -> Result<Argument, E> {
        Ok(Argument::Number(x.into()))
    }

    fn visit_str<E>(self, name: &str) -> Result<Argument, E> {
        Ok(Argument::buffer(name))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, fields: A) -> Result<Argument, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(fields)).map(Argument::Struct)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Argument, A::Error> {
        const KEYS: &[&str] = &[
            "buffer", "offset", "texture", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64",
            "f16", "bf16", "f32", "f64",
        ];
        let (mut found, mut offset) = (Vec::new(), None);
        while let Some(key) = map.next_key::<String>()? {
            match (key.as_str(), Element::from_name(&key)) {
                ("offset", _) => offset = Some(map.next_value()?),
                ("buffer", _) => found.push(Argument::buffer(&map.next_value::<String>()?)),
                ("texture", _) => found.push(Argument::Texture(map.next_value()?)),
                (_, Some(element)) => found.push(Argument::Typed(element, map.next_value()?)),
                (_, None) => return Err(de::Error::unknown_field(&key, KEYS)),
            }
        }
        match (found.pop(), offset, found.is_empty()) {
            (Some(Argument::Buffer { name, .. }), Some(offset), true) => {
                Ok(Argument::Buffer { name, offset })
            }
            (Some(argument), None, true) => Ok(argument),
            _ => Err(de::Error::custom(
                "a table is one argument: { buffer = …, offset = … }, { texture = … } or one \
                 typed number; a struct is a list of them",
            )),
        }
    }
}
