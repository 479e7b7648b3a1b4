struct Args {
    input_bytes: u32,
    totals_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> totals: array<u32>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> sums: array<u32, 256>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    let r5 = (block_x << 8u) + thread;
    sums[thread] = input[r5];
    workgroupBarrier();
    check((r5 < args.input_bytes / 4u), 1u, r5, 0u);
    if (thread & 1u) != 1u {
        let t = thread + 1u;
        let t_1 = t < 256u;
        sums[thread] = sums[thread] + sums[select(0u, t, t_1)];
        check(t_1, 2u, t, 0u);
    }
    workgroupBarrier();
    if (thread & 3u) == 0u {
        let t_2 = thread + 2u;
        let t_3 = t_2 < 256u;
        sums[thread] = sums[thread] + sums[select(0u, t_2, t_3)];
        check(t_3, 3u, t_2, 0u);
    }
    workgroupBarrier();
    if (thread & 7u) == 0u {
        let t_4 = thread + 4u;
        let t_5 = t_4 < 256u;
        sums[thread] = sums[thread] + sums[select(0u, t_4, t_5)];
        check(t_5, 4u, t_4, 0u);
    }
    workgroupBarrier();
    if (thread & 15u) == 0u {
        let t_6 = thread + 8u;
        let t_7 = t_6 < 256u;
        sums[thread] = sums[thread] + sums[select(0u, t_6, t_7)];
        check(t_7, 5u, t_6, 0u);
    }
    workgroupBarrier();
    if (thread & 31u) == 0u {
        let t_8 = thread + 16u;
        let t_9 = t_8 < 256u;
        sums[thread] = sums[thread] + sums[select(0u, t_8, t_9)];
        check(t_9, 6u, t_8, 0u);
    }
    workgroupBarrier();
    if (thread & 63u) == 0u {
        let t_10 = thread + 32u;
        let t_11 = t_10 < 256u;
        sums[thread] = sums[thread] + sums[select(0u, t_10, t_11)];
        check(t_11, 7u, t_10, 0u);
    }
    workgroupBarrier();
    if (thread & 127u) == 0u {
        let t_12 = thread + 64u;
        let t_13 = t_12 < 256u;
        sums[thread] = sums[thread] + sums[select(0u, t_12, t_13)];
        check(t_13, 8u, t_12, 0u);
    }
    workgroupBarrier();
    let p10 = thread != 0u;
    if !p10 {
        let t_14 = thread + 128u;
        let t_15 = t_14 < 256u;
        sums[thread] = sums[thread] + sums[select(0u, t_14, t_15)];
        check(t_15, 9u, t_14, 0u);
    }
    workgroupBarrier();
    if !p10 {
        let t_16 = block_x < args.totals_bytes / 4u;
        if t_16 { totals[block_x] = sums[0]; }
        check(t_16, 10u, block_x, 0u);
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
