struct Args {
    param_1: u32,
    loop_budget: u32,
    data_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;
@group(0) @binding(2) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> keys: array<u32, 256>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    var budget_left = args.loop_budget;
    let t = thread < args.data_bytes / 4u;
    keys[thread] = data[thread];
    storageBarrier();
    workgroupBarrier();
    check(t, 1u, thread, 0u);
    var r110: u32;
    if i32(args.param_1) < 1i {
        r110 = args.param_1;
    } else {
        let r3 = thread ^ 1u;
        if r3 > thread {
            let r5 = keys[r3];
            let r6 = keys[thread];
            if !(((thread & 2u) == 0u) != (i32(r5) < i32(r6))) {
                keys[thread] = r5;
                keys[r3] = r6;
            }
        }
        storageBarrier();
        workgroupBarrier();
        r110 = args.param_1 - 1u;
    }
    var r110_1: u32;
    if i32(r110) < 1i {
        r110_1 = r110;
    } else {
        let r9 = thread & 4u;
        var r110_2 = r110;
        var r108 = 2u;
        loop {
            if budget_left < 16u {
                check(false, 17u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let r12 = r108 ^ thread;
            if i32(r12) > i32(thread) {
                let t_1 = u32(i32(r12 << 2u) >> 2u);
                let t_2 = t_1 < 256u;
                let r14 = keys[select(0u, t_1, t_2)];
                let r15 = keys[thread];
                check(t_2, 2u, t_1, 0u);
                if !((r9 == 0u) != (i32(r14) < i32(r15))) {
                    keys[thread] = r14;
                    if t_2 { keys[t_1] = r15; }
                    check(t_2, 3u, t_1, 0u);
                }
            }
            storageBarrier();
            workgroupBarrier();
            let r110_3 = r110_2 - 1u;
            let r108_1 = r108 >> 1u;
            if !((i32(r110_2) > 1i) & (r108_1 != 0u)) {
                r110_1 = r110_3;
                break;
            }
            r110_2 = r110_3;
            r108 = r108_1;
        }
    }
    var r110_4: u32;
    if i32(r110_1) < 1i {
        r110_4 = r110_1;
    } else {
        let r19 = thread & 8u;
        var r110_5 = r110_1;
        var r111 = 4u;
        loop {
            if budget_left < 16u {
                check(false, 18u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let r22 = r111 ^ thread;
            if i32(r22) > i32(thread) {
                let t_3 = u32(i32(r22 << 2u) >> 2u);
                let t_4 = t_3 < 256u;
                let r24 = keys[select(0u, t_3, t_4)];
                let r25 = keys[thread];
                check(t_4, 4u, t_3, 0u);
                if !((r19 == 0u) != (i32(r24) < i32(r25))) {
                    keys[thread] = r24;
                    if t_4 { keys[t_3] = r25; }
                    check(t_4, 5u, t_3, 0u);
                }
            }
            storageBarrier();
            workgroupBarrier();
            let r110_6 = r110_5 - 1u;
            let r111_1 = r111 >> 1u;
            if !((i32(r110_5) > 1i) & (r111_1 != 0u)) {
                r110_4 = r110_6;
                break;
            }
            r110_5 = r110_6;
            r111 = r111_1;
        }
    }
    var r110_7: u32;
    if i32(r110_4) < 1i {
        r110_7 = r110_4;
    } else {
        let r29 = thread & 16u;
        var r110_8 = r110_4;
        var r114 = 8u;
        loop {
            if budget_left < 16u {
                check(false, 19u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let r32 = r114 ^ thread;
            if i32(r32) > i32(thread) {
                let t_5 = u32(i32(r32 << 2u) >> 2u);
                let t_6 = t_5 < 256u;
                let r34 = keys[select(0u, t_5, t_6)];
                let r35 = keys[thread];
                check(t_6, 6u, t_5, 0u);
                if !((r29 == 0u) != (i32(r34) < i32(r35))) {
                    keys[thread] = r34;
                    if t_6 { keys[t_5] = r35; }
                    check(t_6, 7u, t_5, 0u);
                }
            }
            storageBarrier();
            workgroupBarrier();
            let r110_9 = r110_8 - 1u;
            let r114_1 = r114 >> 1u;
            if !((i32(r110_8) > 1i) & (r114_1 != 0u)) {
                r110_7 = r110_9;
                break;
            }
            r110_8 = r110_9;
            r114 = r114_1;
        }
    }
    var r110_10: u32;
    if i32(r110_7) < 1i {
        r110_10 = r110_7;
    } else {
        let r39 = thread & 32u;
        var r110_11 = r110_7;
        var r117 = 16u;
        loop {
            if budget_left < 16u {
                check(false, 20u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let r42 = r117 ^ thread;
            if i32(r42) > i32(thread) {
                let t_7 = u32(i32(r42 << 2u) >> 2u);
                let t_8 = t_7 < 256u;
                let r44 = keys[select(0u, t_7, t_8)];
                let r45 = keys[thread];
                check(t_8, 8u, t_7, 0u);
                if !((r39 == 0u) != (i32(r44) < i32(r45))) {
                    keys[thread] = r44;
                    if t_8 { keys[t_7] = r45; }
                    check(t_8, 9u, t_7, 0u);
                }
            }
            storageBarrier();
            workgroupBarrier();
            let r110_12 = r110_11 - 1u;
            let r117_1 = r117 >> 1u;
            if !((i32(r110_11) > 1i) & (r117_1 != 0u)) {
                r110_10 = r110_12;
                break;
            }
            r110_11 = r110_12;
            r117 = r117_1;
        }
    }
    var r110_13: u32;
    if i32(r110_10) < 1i {
        r110_13 = r110_10;
    } else {
        let r49 = thread & 64u;
        var r110_14 = r110_10;
        var r120 = 32u;
        loop {
            if budget_left < 16u {
                check(false, 21u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let r52 = r120 ^ thread;
            if i32(r52) > i32(thread) {
                let t_9 = u32(i32(r52 << 2u) >> 2u);
                let t_10 = t_9 < 256u;
                let r54 = keys[select(0u, t_9, t_10)];
                let r55 = keys[thread];
                check(t_10, 10u, t_9, 0u);
                if !((r49 == 0u) != (i32(r54) < i32(r55))) {
                    keys[thread] = r54;
                    if t_10 { keys[t_9] = r55; }
                    check(t_10, 11u, t_9, 0u);
                }
            }
            storageBarrier();
            workgroupBarrier();
            let r110_15 = r110_14 - 1u;
            let r120_1 = r120 >> 1u;
            if !((i32(r110_14) > 1i) & (r120_1 != 0u)) {
                r110_13 = r110_15;
                break;
            }
            r110_14 = r110_15;
            r120 = r120_1;
        }
    }
    var r110_16: u32;
    if i32(r110_13) < 1i {
        r110_16 = r110_13;
    } else {
        let r59 = thread & 128u;
        var r110_17 = r110_13;
        var r123 = 64u;
        loop {
            if budget_left < 16u {
                check(false, 22u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let r62 = r123 ^ thread;
            if i32(r62) > i32(thread) {
                let t_11 = u32(i32(r62 << 2u) >> 2u);
                let t_12 = t_11 < 256u;
                let r64 = keys[select(0u, t_11, t_12)];
                let r65 = keys[thread];
                check(t_12, 12u, t_11, 0u);
                if !((r59 == 0u) != (i32(r64) < i32(r65))) {
                    keys[thread] = r64;
                    if t_12 { keys[t_11] = r65; }
                    check(t_12, 13u, t_11, 0u);
                }
            }
            storageBarrier();
            workgroupBarrier();
            let r110_18 = r110_17 - 1u;
            let r123_1 = r123 >> 1u;
            if !((i32(r110_17) > 1i) & (r123_1 != 0u)) {
                r110_16 = r110_18;
                break;
            }
            r110_17 = r110_18;
            r123 = r123_1;
        }
    }
    if i32(r110_16) >= 1i {
        let r69 = thread & 256u;
        var r110_19 = r110_16;
        var r126 = 128u;
        loop {
            if budget_left < 16u {
                check(false, 23u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let r72 = r126 ^ thread;
            if i32(r72) > i32(thread) {
                let t_13 = u32(i32(r72 << 2u) >> 2u);
                let t_14 = t_13 < 256u;
                let r74 = keys[select(0u, t_13, t_14)];
                let r75 = keys[thread];
                check(t_14, 14u, t_13, 0u);
                if !((r69 == 0u) != (i32(r74) < i32(r75))) {
                    keys[thread] = r74;
                    if t_14 { keys[t_13] = r75; }
                    check(t_14, 15u, t_13, 0u);
                }
            }
            storageBarrier();
            workgroupBarrier();
            let r110_20 = r110_19 - 1u;
            let r126_1 = r126 >> 1u;
            if !((i32(r110_19) > 1i) & (r126_1 != 0u)) {
                break;
            }
            r110_19 = r110_20;
            r126 = r126_1;
        }
    }
    if t { data[thread] = keys[thread]; }
    check(t, 16u, thread, 0u);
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
