//! Passes over the IR, one to a file. `pipeline/mod.rs` gives their order.

mod access;
mod bytes;
mod comparisons;
mod dead;
mod direct;
mod guards;
mod heap;
mod index;
mod machine;
mod nans;
mod narrow;
mod narrow_proof;
mod ordering;
mod place;
mod promote;
mod quirks;
mod reducible;
mod retype;
mod share_calls;
mod simplify;
mod slots;
mod split;
mod subnormals;
mod tidy;
mod waits;
mod wide_atomics;

pub use access::resolve_accesses;
pub use bytes::read_bytes;
pub use comparisons::compare_bits;
pub use dead::remove_dead;
pub use direct::{
    VOTE_BYTES, can_be_direct, counts_votes, is_warp_barrier, simplify_barriers, syncs_to_barriers,
};
pub use guards::{fixable_arguments, guards};
pub use machine::{scratch_bytes, syncs_to_machine};
pub use nans::settle_nans;
pub use narrow::narrow;
pub use ordering::order_memory;
pub use place::place;
pub use promote::promote;
pub use quirks::avoid_quirks;
pub use reducible::make_reducible;
pub use retype::retype;
pub use share_calls::share_calls;
pub use simplify::simplify;
pub use slots::promote_slots;
pub use split::split_wide;
pub use subnormals::keep_subnormals;
pub use tidy::tidy;
pub use waits::find_waits;
pub use wide_atomics::replace_wide_atomics;
