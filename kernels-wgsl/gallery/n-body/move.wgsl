struct Args {
    param_2: f32,
    velocities_bytes: u32,
    stars_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> stars: array<f32>;
@group(0) @binding(2) var<storage, read> velocities: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(128)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    let r4 = (block_x << 7u) + thread;
    let t = r4 << 4u;
    let t_1 = (u32(i32(r4) >> 31u) << 4u) + (r4 >> 28u);
    let t_2 = r4 < args.velocities_bytes / 16u;
    check(t_2, 1u, r4, 0u);
    let t_3 = velocities[select(0u, r4, t_2)];
    let t_4 = t_1 + 256u;
    let t_5 = r4 < args.stars_bytes / 16u;
    check(t_5, 2u, r4, 0u);
    let t_6 = select(0u, r4, t_5) * 4u;
    let f11 = stars[t_6 + 2u];
    let t_7 = fma(bitcast<f32>(t_3.y), args.param_2, stars[t_6 + 1u]);
    let t_8 = t >> 3u;
    let t_9 = t_1 == 0u && t_8 < args.stars_bytes / 8u;
    check(t_9, 3u, t, t_4);
    let t_10 = t_8 * 2u;
    if t_9 { stars[t_10] = fma(bitcast<f32>(t_3.x), args.param_2, stars[t_6]); }
    if t_9 { stars[t_10 + 1u] = t_7; }
    let t_11 = t + 8u;
    let t_12 = u32(t_11 < 8u);
    let t_13 = t_11 >> 2u;
    let t_14 = t_1 + t_12 == 0u && t_13 < args.stars_bytes / 4u;
    check(t_14, 4u, t_11, t_4 + t_12);
    if t_14 { stars[t_13] = fma(bitcast<f32>(t_3.z), args.param_2, f11); }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
}

// The first invocation to get here with a fault writes the record.
fn report_fault(block: vec3<u32>, invocation: u32) {
    if first_fault.x != 0u && (atomicOr(&report[0], 1u) & 1u) == 0u {
        atomicStore(&report[1], first_fault.x);
        atomicStore(&report[2], first_fault.y);
        atomicStore(&report[3], first_fault.z);
        atomicStore(&report[4], invocation);
        atomicStore(&report[5], block.x);
        atomicStore(&report[6], block.y);
        atomicStore(&report[7], block.z);
    }
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
