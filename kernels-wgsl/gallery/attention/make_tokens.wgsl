struct Args {
    tokens_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    grid_x: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> tokens: array<f32>;
@group(0) @binding(2) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x * 8u + invocation / 32u;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation % 32u;
    if block_x < args.grid_x {
        let r3 = select(64u, 12u, thread < 24u);
        let r7 = u32(i32(remainder_signed(thread * 5u + block_x, r3) << 6u) / i32(r3));
        let r13 = (block_x << 5u) + thread;
        let t = r13 < args.tokens_bytes / 4u;
        if t { tokens[r13] = fma(from_i32(select(r7 - 32u, 32u - r7, i32(r7) < 32i)), 0.0625f, -1.0f); }
        check(t, 1u, r13, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn remainder_signed(a: u32, b: u32) -> u32 {
    let size = u32(abs(i32(a))) % u32(abs(i32(b)));
    return select(size, 0u - size, i32(a) < 0);
}

fn from_i32(x: u32) -> f32 {
    return f32(i32(x));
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
