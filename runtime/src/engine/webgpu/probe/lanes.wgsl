// Each invocation's lane, if its subgroup has the size that is wanted.

@group(0) @binding(0) var<storage, read> wanted: array<u32>;
@group(0) @binding(1) var<storage, read_write> lanes: array<u32>;

@compute @workgroup_size(128)
fn main(
    @builtin(local_invocation_index) invocation: u32,
    @builtin(subgroup_size) size: u32,
    @builtin(subgroup_invocation_id) lane: u32,
) {
    lanes[invocation] = select(0xffffffffu, lane, size == wanted[0]);
}
