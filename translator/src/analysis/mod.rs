//! What passes need to know about a function. Nothing here changes one.

mod cfg;
mod components;

pub use cfg::Cfg;
pub use components::components;
