//! The typed tree: a source's declarations, statements and expressions, with every name resolved
//! and every conversion spelt out.

mod describe;
mod dump;
mod expr;
mod function;
mod pretty;
mod record;
mod stmt;
mod types;
mod unit;
mod uses;

pub use dump::dump;
pub use expr::*;
pub use function::*;
pub use record::*;
pub use stmt::*;
pub use types::*;
pub use unit::*;
pub use uses::Uses;
