struct Args {
    param_3: u32,
    param_4: u32,
    next_bytes: u32,
    cells_bytes: u32,
    glow_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> cells: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read> next: array<u32>;
@group(0) @binding(3) var<storage, read_write> glow: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    let r1 = block_x * 256u + thread;
    if i32(r1) < i32(args.param_3) {
        let t = r1 < args.next_bytes;
        let t_1 = r1 >> 2u;
        let t_2 = (r1 * 8u) & 31u;
        let t_3 = r1 < args.cells_bytes;
        if t_3 { write_u8_cells(r1, (next[t_1] >> t_2) & 255u); }
        let p2 = ((next[t_1] >> t_2) & 255u) != 0u;
        if !((t & t_3) & t) {
            check((r1 < args.next_bytes), 1u, r1, 0u);
            check((r1 < args.cells_bytes), 2u, r1, 0u);
            check((r1 < args.next_bytes), 3u, r1, 0u);
        }
        var rs6: u32;
        if p2 {
            rs6 = 255u;
        } else {
            let r10 = mul_wide_signed(min((atomicLoad(&glow[t_1]) >> t_2) & 255u, 150u) * args.param_4, 0x51eb851fu).y;
            check((r1 < args.glow_bytes), 4u, r1, 0u);
            rs6 = ((r10 >> 5u) + (r10 >> 31u)) & 0xffffu;
        }
        let t_4 = r1 < args.glow_bytes;
        if t_4 { write_u8_glow(r1, rs6 & 255u); }
        check(t_4, 5u, r1, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

// Other threads write the word's other parts. It tries again if one wrote this part meanwhile, so
// that the two values are never left mixed.
fn write_u8_cells(index: u32, x: u32) {
    let shift = index % (32u / 8u) * 8u;
    let zeros = (x ^ ((1u << 8u) - 1u)) << shift;
    loop {
        atomicAnd(&cells[index / (32u / 8u)], ~zeros);
        if (atomicOr(&cells[index / (32u / 8u)], x << shift) & zeros) == 0u {
            break;
        }
    }
}

// Other threads write the word's other parts. It tries again if one wrote this part meanwhile, so
// that the two values are never left mixed.
fn write_u8_glow(index: u32, x: u32) {
    let shift = index % (32u / 8u) * 8u;
    let zeros = (x ^ ((1u << 8u) - 1u)) << shift;
    loop {
        atomicAnd(&glow[index / (32u / 8u)], ~zeros);
        if (atomicOr(&glow[index / (32u / 8u)], x << shift) & zeros) == 0u {
            break;
        }
    }
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
}

fn mul_wide_signed(a: u32, b: u32) -> vec2<u32> {
    let product = mul_wide(a, b);
    return vec2(product.x, product.y - (a >> 31u) * b - (b >> 31u) * a);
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

// The whole product, from 16-bit halves.
fn mul_wide(a: u32, b: u32) -> vec2<u32> {
    let inner = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
    let outer = (a & 0xffffu) * (b >> 16u) + (inner & 0xffffu);
    return vec2(a * b, (a >> 16u) * (b >> 16u) + (inner >> 16u) + (outer >> 16u));
}
