// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
}
