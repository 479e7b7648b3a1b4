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
    let t = args.velocities_bytes / 16u;
    let t_1 = velocities[r4];
    let t_2 = args.stars_bytes / 16u;
    let rd5 = r4 * 4u;
    let t_3 = rd5 + 1u;
    let t_4 = rd5 + 2u;
    let f11 = stars[t_4];
    let f16_1 = fma(bitcast<f32>(t_1.y), args.param_2, stars[t_3]);
    let t_5 = args.stars_bytes / 8u;
    let rd5_1 = r4 * 2u;
    let t_6 = rd5_1 < t_5;
    if t_6 { stars[rd5] = fma(bitcast<f32>(t_1.x), args.param_2, stars[rd5]); }
    if t_6 { stars[t_3] = f16_1; }
    let t_7 = args.stars_bytes / 4u;
    let t_8 = t_4 < t_7;
    if t_8 { stars[t_4] = fma(bitcast<f32>(t_1.z), args.param_2, f11); }
    if !((((r4 < t) & (r4 < t_2)) & t_6) & t_8) {
        check((r4 < t), 1u, r4, 0u);
        check((r4 < t_2), 2u, r4, 0u);
        check((rd5_1 < t_5), 3u, rd5_1, 0u);
        check((t_4 < t_7), 4u, t_4, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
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
