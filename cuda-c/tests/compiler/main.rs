//! The compiler. The programs of `conformance/` and the gallery go through it in their own tests.

mod checker;
mod files;
mod kernels;
mod language;
mod limits;
mod messages;
mod names;
mod output;
mod random;
mod support;
mod tree;
