// Work that takes eight instructions a turn, and that no compiler can leave out.

@group(0) @binding(0) var<storage, read> turns: array<u32>;
@group(0) @binding(1) var<storage, read_write> result: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    var state = thread.x;
    let count = turns[0];
    for (var i = 0u; i < count; i++) {
        state = (state ^ (state >> 7u)) * 0x9e3779b1u + i;
    }
    if state == 0u {
        atomicAdd(&result[0], 1u);
    }
}
