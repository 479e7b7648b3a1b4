struct Args {
    param_2: u32,
    input_bytes: u32,
    output_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> tile: array<u32, 1056>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    let r1 = thread % 32u;
    let r2 = block_x << 5u;
    let r3 = block_y << 5u;
    let r29 = thread / 32u;
    let r5 = r2 + r1;
    var r28 = r29;
    loop {
        let r17 = (r28 + r3) * args.param_2 + r5;
        tile[r28 * 33u + r1] = input[r17];
        let r28_1 = r28 + 8u;
        check((r17 < args.input_bytes / 4u), 1u, r17, 0u);
        if r28_1 >= 32u {
            break;
        }
        r28 = r28_1;
    }
    workgroupBarrier();
    let r9 = r3 + r1;
    var r29_1 = r29;
    loop {
        let r27 = (r29_1 + r2) * args.param_2 + r9;
        let t = r27 < args.output_bytes / 4u;
        if t { output[r27] = tile[r1 * 33u + r29_1]; }
        let r29_2 = r29_1 + 8u;
        check(t, 2u, r27, 0u);
        if r29_2 >= 32u {
            break;
        }
        r29_1 = r29_2;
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
