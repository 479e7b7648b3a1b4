//! What passes need to know about a function. Nothing here changes one.

mod cfg;
mod components;
mod loops;
mod offsets;
mod provenance;
mod ranges;
mod relocation;

pub use cfg::{Cfg, reverse_postorder};
pub use components::components;
pub use loops::{LoopId, Loops};
pub use offsets::{given_offsets, measures_between_regions};
pub use provenance::{Provenance, constant_offset};
pub use ranges::{Range, Ranges};
pub use relocation::{binds_only_named_buffers, is_relocatable};
