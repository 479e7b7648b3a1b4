//! Differential fuzzing. A seed gives a kernel without races or undefined results, and a way to run
//! it on the GPU. The GPU must then give the simulator's bits.

mod case;
mod generate;
mod random;
mod setup;
mod shrink;
mod trial;

pub use case::Case;
pub use generate::generate;
pub use shrink::shrink;
pub use trial::{Failure, FailureKind, save, simulate, trial};
