// What a float atomic stores, from the bits that it finds and those of its operand.

// Global memory's adders flush subnormals.
fn atomic_add_f32_flushing(old: u32, x: u32) -> u32 {
    return float_flush(atomic_add_f32(float_flush(old, 823u), float_flush(x, 823u)), 823u);
}

fn atomic_add_f32(old: u32, x: u32) -> u32 {
    return float_add(old, x, 823u, TO_NEAREST);
}

fn atomic_add_f32_native(old: u32, x: u32) -> u32 {
    return bitcast<u32>(bitcast<f32>(old) + keep(bitcast<f32>(x)));
}

fn atomic_add_f32_native_flushing(old: u32, x: u32) -> u32 {
    return float_flush(atomic_add_f32_native(float_flush(old, 823u), float_flush(x, 823u)), 823u);
}

fn atomic_add_f32_ieee(old: u32, x: u32) -> u32 {
    return bitcast<u32>(ieee_add(bitcast<f32>(old), keep(bitcast<f32>(x))));
}

fn atomic_add_f64(old: vec2<u32>, x: vec2<u32>) -> vec2<u32> {
    return f64_add(old, x, TO_NEAREST);
}

fn atomic_add_f16(old: u32, x: u32) -> u32 {
    return float_add(old & 0xffffu, x & 0xffffu, 510u, TO_NEAREST);
}

fn atomic_add_f16x2(old: u32, x: u32) -> u32 {
    return atomic_add_f16(old, x) | (atomic_add_f16(old >> 16u, x >> 16u) << 16u);
}

fn atomic_min_f16(old: u32, x: u32) -> u32 {
    return float_min(old & 0xffffu, x & 0xffffu, 510u);
}

fn atomic_min_f16x2(old: u32, x: u32) -> u32 {
    return atomic_min_f16(old, x) | (atomic_min_f16(old >> 16u, x >> 16u) << 16u);
}

fn atomic_max_f16(old: u32, x: u32) -> u32 {
    return float_max(old & 0xffffu, x & 0xffffu, 510u);
}

fn atomic_max_f16x2(old: u32, x: u32) -> u32 {
    return atomic_max_f16(old, x) | (atomic_max_f16(old >> 16u, x >> 16u) << 16u);
}

fn atomic_add_bf16(old: u32, x: u32) -> u32 {
    return float_add(old & 0xffffu, x & 0xffffu, 807u, TO_NEAREST);
}

fn atomic_add_bf16x2(old: u32, x: u32) -> u32 {
    return atomic_add_bf16(old, x) | (atomic_add_bf16(old >> 16u, x >> 16u) << 16u);
}

fn atomic_min_bf16(old: u32, x: u32) -> u32 {
    return float_min(old & 0xffffu, x & 0xffffu, 807u);
}

fn atomic_min_bf16x2(old: u32, x: u32) -> u32 {
    return atomic_min_bf16(old, x) | (atomic_min_bf16(old >> 16u, x >> 16u) << 16u);
}

fn atomic_max_bf16(old: u32, x: u32) -> u32 {
    return float_max(old & 0xffffu, x & 0xffffu, 807u);
}

fn atomic_max_bf16x2(old: u32, x: u32) -> u32 {
    return atomic_max_bf16(old, x) | (atomic_max_bf16(old >> 16u, x >> 16u) << 16u);
}
