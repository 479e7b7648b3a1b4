// Some drivers end loops after 65,535 turns. No compiler finds a closed form for this one.

@group(0) @binding(0) var<storage, read> turns: array<u32>;
@group(0) @binding(1) var<storage, read_write> result: array<u32>;

@compute @workgroup_size(1)
fn main() {
    var state = 1u;
    for (var i = 0u; i < turns[0]; i++) {
        state = (state ^ (state >> 7u)) * 0x9e3779b1u + i;
    }
    result[0] = state;
}
