//! `[expect]`.

use serde::{Deserialize, Serialize};

use super::Fill;
use super::keys::{is_default, named};
use crate::Number;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Expect {
    /// The lines that `printf` must write, in any order.
    pub printed: Option<Vec<String>>,
    /// The kind of fault that must end the run, such as `out-of-bounds`.
    pub fault: Option<String>,
    pub buffers: Vec<ExpectedBuffer>,
}

/// What a buffer must hold at the end, and how to compare.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ExpectedBuffer {
    pub name: String,
    /// `Values`, `File` or `Data`. With any other, this only says how two results are compared.
    pub contents: Fill,
    pub atol: Option<f64>,
    pub rtol: Option<f64>,
    /// Whether both sides are sorted first.
    pub sorted: bool,
}

impl ExpectedBuffer {
    pub fn new(name: &str, contents: Fill) -> Self {
        Self { name: name.to_owned(), contents, ..Self::default() }
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [expect]")]
pub(super) struct ExpectKeys {
    printed: Option<Vec<String>>,
    fault: Option<String>,
    #[serde(default, with = "named", skip_serializing_if = "Vec::is_empty")]
    buffers: Vec<ExpectedTable>,
}

impl From<ExpectKeys> for Expect {
    fn from(ExpectKeys { printed, fault, buffers }: ExpectKeys) -> Self {
        Self { printed, fault, buffers: buffers.into_iter().map(|table| table.0).collect() }
    }
}

impl From<Expect> for ExpectKeys {
    fn from(Expect { printed, fault, buffers }: Expect) -> Self {
        Self { printed, fault, buffers: buffers.into_iter().map(ExpectedTable).collect() }
    }
}

/// An expected buffer as a file has it. It is checked as it is read, so that an error has its place.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ExpectedKeys", into = "ExpectedKeys")]
struct ExpectedTable(ExpectedBuffer);

impl named::Named for ExpectedTable {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn with_name(self, name: String) -> Self {
        Self(ExpectedBuffer { name, ..self.0 })
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ExpectedKeys {
    atol: Option<f64>,
    rtol: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    sorted: bool,
    file: Option<String>,
    values: Option<Vec<Number>>,
    data: Option<String>,
}

impl TryFrom<ExpectedKeys> for ExpectedTable {
    type Error = String;

    fn try_from(keys: ExpectedKeys) -> Result<Self, String> {
        let ExpectedKeys { atol, rtol, sorted, file, values, data } = keys;
        if [atol, rtol].into_iter().flatten().any(|bound| bound.is_nan() || bound < 0.0) {
            return Err("a tolerance must be 0 or more".to_owned());
        }
        let data = data.map(Fill::from_base64).transpose()?;
        let contents = Fill::only([file.map(Fill::File), values.map(Fill::Values), data])?;
        Ok(Self(ExpectedBuffer { name: String::new(), contents, atol, rtol, sorted }))
    }
}

impl From<ExpectedTable> for ExpectedKeys {
    fn from(table: ExpectedTable) -> Self {
        let ExpectedBuffer { name: _, contents, atol, rtol, sorted } = table.0;
        let keys = Self { atol, rtol, sorted, ..Self::default() };
        match contents {
            Fill::File(path) => Self { file: Some(path), ..keys },
            Fill::Values(values) => Self { values: Some(values), ..keys },
            Fill::Data(bytes) => Self { data: Some(super::buffer::base64(&bytes)), ..keys },
            _ => keys,
        }
    }
}
