struct Args {
    param_3: u32,
    steps_bytes: u32,
    walk_bytes: u32,
    totals_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> steps: array<u32>;
@group(0) @binding(2) var<storage, read_write> walk: array<u32>;
@group(0) @binding(3) var<storage, read_write> totals: array<u32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;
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
    let r3 = (block_x << 8u) + thread;
    let p1 = i32(r3) >= i32(args.param_3);
    var r54: u32;
    if p1 {
        r54 = 0u;
    } else {
        let t = r3 < args.steps_bytes / 4u;
        check(t, 1u, r3, 0u);
        r54 = steps[select(0u, r3, t)];
    }
    sums[thread] = r54;
    workgroupBarrier();
    var r55: u32;
    if thread < 1u {
        r55 = 0u;
    } else {
        let t_1 = thread - 1u;
        let t_2 = t_1 < 256u;
        check(t_2, 2u, t_1, 0u);
        r55 = sums[select(0u, t_1, t_2)];
    }
    workgroupBarrier();
    sums[thread] = sums[thread] + r55;
    workgroupBarrier();
    var r56: u32;
    if thread < 2u {
        r56 = 0u;
    } else {
        let t_3 = thread - 2u;
        let t_4 = t_3 < 256u;
        check(t_4, 3u, t_3, 0u);
        r56 = sums[select(0u, t_3, t_4)];
    }
    workgroupBarrier();
    sums[thread] = sums[thread] + r56;
    workgroupBarrier();
    var r57: u32;
    if thread < 4u {
        r57 = 0u;
    } else {
        let t_5 = thread - 4u;
        let t_6 = t_5 < 256u;
        check(t_6, 4u, t_5, 0u);
        r57 = sums[select(0u, t_5, t_6)];
    }
    workgroupBarrier();
    sums[thread] = sums[thread] + r57;
    workgroupBarrier();
    var r58: u32;
    if thread < 8u {
        r58 = 0u;
    } else {
        let t_7 = thread - 8u;
        let t_8 = t_7 < 256u;
        check(t_8, 5u, t_7, 0u);
        r58 = sums[select(0u, t_7, t_8)];
    }
    workgroupBarrier();
    sums[thread] = sums[thread] + r58;
    workgroupBarrier();
    var r59: u32;
    if thread < 16u {
        r59 = 0u;
    } else {
        let t_9 = thread - 16u;
        let t_10 = t_9 < 256u;
        check(t_10, 6u, t_9, 0u);
        r59 = sums[select(0u, t_9, t_10)];
    }
    workgroupBarrier();
    sums[thread] = sums[thread] + r59;
    workgroupBarrier();
    var r60: u32;
    if thread < 32u {
        r60 = 0u;
    } else {
        let t_11 = thread - 32u;
        let t_12 = t_11 < 256u;
        check(t_12, 7u, t_11, 0u);
        r60 = sums[select(0u, t_11, t_12)];
    }
    workgroupBarrier();
    sums[thread] = sums[thread] + r60;
    workgroupBarrier();
    var r61: u32;
    if thread < 64u {
        r61 = 0u;
    } else {
        let t_13 = thread - 64u;
        let t_14 = t_13 < 256u;
        check(t_14, 8u, t_13, 0u);
        r61 = sums[select(0u, t_13, t_14)];
    }
    workgroupBarrier();
    sums[thread] = sums[thread] + r61;
    workgroupBarrier();
    var r62: u32;
    if thread < 128u {
        r62 = 0u;
    } else {
        let t_15 = thread - 128u;
        let t_16 = t_15 < 256u;
        check(t_16, 9u, t_15, 0u);
        r62 = sums[select(0u, t_15, t_16)];
    }
    workgroupBarrier();
    sums[thread] = sums[thread] + r62;
    workgroupBarrier();
    if !p1 {
        let t_17 = r3 < args.walk_bytes / 4u;
        check(t_17, 10u, r3, 0u);
        if t_17 { walk[r3] = sums[thread]; }
    }
    if thread == 255u {
        let t_18 = block_x < args.totals_bytes / 4u;
        check(t_18, 11u, block_x, 0u);
        if t_18 { totals[block_x] = sums[255]; }
    }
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
