//! The kinds of fault, by name.

use ptxplay_ptx::FaultKind;

/// The names that `[expect] fault` takes.
pub const FAULT_NAMES: [&str; 9] = [
    "out-of-bounds",
    "misaligned",
    "assert",
    "trap",
    "runaway",
    "deadlock",
    "stack-overflow",
    "bad-target",
    "bad-texture",
];

/// The kind of a fault, as `[expect] fault` spells it. Limits of a device are `device-limit`.
pub fn fault_name(kind: &FaultKind) -> &'static str {
    FAULT_NAMES[match kind {
        FaultKind::OutOfBounds(_) => 0,
        FaultKind::Misaligned(_) => 1,
        FaultKind::Assert { .. } => 2,
        FaultKind::Trap => 3,
        FaultKind::Runaway => 4,
        FaultKind::Deadlock => 5,
        FaultKind::StackOverflow => 6,
        FaultKind::BadTarget => 7,
        FaultKind::BadTexture => 8,
        _ => return "device-limit",
    }]
}
