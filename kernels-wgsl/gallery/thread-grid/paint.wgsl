struct Args {
    param_1: u32,
    param_2: u32,
    grid_x: u32,
    grid_y: u32,
    image_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> image: array<u32>;
@group(0) @binding(2) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    let r3 = thread % 16u;
    let r4 = block_x * 16u + r3;
    let r7 = thread / 16u;
    let r8 = block_y * 16u + r7;
    if !((i32(r4) >= i32(args.param_1)) | (i32(r8) >= i32(args.param_2))) {
        let r13 = block_x * 195u / args.grid_x;
        let r25 = ((r3 + r7) * 60u + 120u) / 32u + 40u;
        let r27 = mul_wide_signed(r25 * (r13 + 60u), 0x51eb851fu).y;
        let r32 = mul_wide_signed(r25 * (block_y * 195u / args.grid_y + 60u), 0x51eb851fu).y;
        let r37 = mul_wide_signed(r25 * (255u - r13), 0x51eb851fu).y;
        let r41 = r8 * args.param_1 + r4;
        let t = (((r32 >> 5u) + (r32 >> 31u)) & 255u) << 8u;
        let t_1 = (((r37 >> 5u) + (r37 >> 31u)) & 255u) << 16u;
        let t_2 = (((r27 >> 5u) + (r27 >> 31u)) & 255u) + t + t_1 + 0xff000000u;
        let t_3 = r41 < args.image_bytes / 4u;
        if t_3 { image[r41] = t_2; }
        check(t_3, 1u, r41, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn mul_wide_signed(a: u32, b: u32) -> vec2<u32> {
    let product = mul_wide(a, b);
    return vec2(product.x, product.y - (a >> 31u) * b - (b >> 31u) * a);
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

// The whole product, from 16-bit halves.
fn mul_wide(a: u32, b: u32) -> vec2<u32> {
    let inner = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
    let outer = (a & 0xffffu) * (b >> 16u) + (inner & 0xffffu);
    return vec2(a * b, (a >> 16u) * (b >> 16u) + (inner >> 16u) + (outer >> 16u));
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
