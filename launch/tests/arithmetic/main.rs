//! The translator's arithmetic on the GPU, against the simulator and the host.

mod approximate;
mod exact;
mod folding;
mod harness;
mod library;
mod matrix;
mod native;
mod operands;
mod precise;
mod subnormals;
