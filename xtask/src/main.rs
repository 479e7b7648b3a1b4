//! Sets up, builds and tests ptxplay.
fn main() {}
