struct Args {
    input_bytes: u32,
    sums_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> sums: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> parts: array<f32, 1024>;
var<workgroup> exchange: array<f32, 1024>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    var r1 = array<u32, 4>();
    var r2 = array<u32, 4>();
    var t = array<u32, 4>();
    var t_1 = array<bool, 4>();
    var t_2 = array<u32, 4>();
    var t_3 = array<bool, 4>();
    var t_4 = array<u32, 4>();
    var t_5 = array<u32, 4>();
    var t_6 = array<u32, 4>();
    var t_7 = array<u32, 4>();
    var t_8 = array<u32, 4>();
    var t_9 = array<u32, 4>();
    var t_10 = array<bool, 4>();
    var t_11 = array<u32, 4>();
    var t_12 = array<u32, 4>();
    var t_13 = array<u32, 4>();
    {
        var turn = 0u;
        let r6 = (turn * 256u + invocation) / 128u;
        r1[turn] = (block_y << 3u) + r6;
        let r7 = r1[turn] << 16u;
        r2[turn] = (turn * 256u + invocation) % 128u;
        let rd7 = (block_x << 10u) + r2[turn];
        let rd8 = rd7 + r7;
        let t_14 = u32(rd7 < r2[turn]) + u32(i32(r7) >> 31u) + u32(rd8 < r7);
        t_12[turn] = rd8 << 2u;
        let t_15 = (t_14 << 2u) | (rd8 >> 30u);
        t_13[turn] = t_15 + 256u;
        t[turn] = args.input_bytes / 4u;
        let t_16 = t_12[turn] >> 2u;
        t_1[turn] = (t_15 == 0u) & (t_16 < t[turn]);
        let f2 = input[t_16];
        let f3 = ieee_add(f2, keep(0.0f));
        t_2[turn] = rd8 + 128u;
        t_3[turn] = t_2[turn] < t[turn];
        let t_17 = keep(ieee_sub(input[t_2[turn]], ieee_sub(f3, keep(f2))));
        let f7 = ieee_add(f3, t_17);
        t_4[turn] = rd8 + 256u;
        let t_18 = keep(ieee_sub(input[t_4[turn]], ieee_sub(ieee_sub(f7, keep(f3)), t_17)));
        let f12 = ieee_add(f7, t_18);
        t_5[turn] = rd8 + 384u;
        let t_19 = keep(ieee_sub(input[t_5[turn]], ieee_sub(ieee_sub(f12, keep(f7)), t_18)));
        let f17 = ieee_add(f12, t_19);
        t_6[turn] = rd8 + 512u;
        let t_20 = keep(ieee_sub(input[t_6[turn]], ieee_sub(ieee_sub(f17, keep(f12)), t_19)));
        let f22 = ieee_add(f17, t_20);
        t_7[turn] = rd8 + 640u;
        let t_21 = keep(ieee_sub(input[t_7[turn]], ieee_sub(ieee_sub(f22, keep(f17)), t_20)));
        let f27 = ieee_add(f22, t_21);
        t_8[turn] = rd8 + 768u;
        let t_22 = keep(ieee_sub(input[t_8[turn]], ieee_sub(ieee_sub(f27, keep(f22)), t_21)));
        let f32_1 = ieee_add(f27, t_22);
        t_9[turn] = rd8 + 896u;
        t_10[turn] = t_9[turn] < t[turn];
        let f37 = ieee_add(f32_1, keep(ieee_sub(input[t_9[turn]], ieee_sub(ieee_sub(f32_1, keep(f27)), t_22))));
        t_11[turn] = r6 * 128u + r2[turn];
        parts[t_11[turn]] = f37;
    }
    {
        var turn = 1u;
        let r6 = (turn * 256u + invocation) / 128u;
        r1[turn] = (block_y << 3u) + r6;
        let r7 = r1[turn] << 16u;
        r2[turn] = (turn * 256u + invocation) % 128u;
        let rd7 = (block_x << 10u) + r2[turn];
        let rd8 = rd7 + r7;
        let t_14 = u32(rd7 < r2[turn]) + u32(i32(r7) >> 31u) + u32(rd8 < r7);
        t_12[turn] = rd8 << 2u;
        let t_15 = (t_14 << 2u) | (rd8 >> 30u);
        t_13[turn] = t_15 + 256u;
        t[turn] = args.input_bytes / 4u;
        let t_16 = t_12[turn] >> 2u;
        t_1[turn] = (t_15 == 0u) & (t_16 < t[turn]);
        let f2 = input[t_16];
        let f3 = ieee_add(f2, keep(0.0f));
        t_2[turn] = rd8 + 128u;
        t_3[turn] = t_2[turn] < t[turn];
        let t_17 = keep(ieee_sub(input[t_2[turn]], ieee_sub(f3, keep(f2))));
        let f7 = ieee_add(f3, t_17);
        t_4[turn] = rd8 + 256u;
        let t_18 = keep(ieee_sub(input[t_4[turn]], ieee_sub(ieee_sub(f7, keep(f3)), t_17)));
        let f12 = ieee_add(f7, t_18);
        t_5[turn] = rd8 + 384u;
        let t_19 = keep(ieee_sub(input[t_5[turn]], ieee_sub(ieee_sub(f12, keep(f7)), t_18)));
        let f17 = ieee_add(f12, t_19);
        t_6[turn] = rd8 + 512u;
        let t_20 = keep(ieee_sub(input[t_6[turn]], ieee_sub(ieee_sub(f17, keep(f12)), t_19)));
        let f22 = ieee_add(f17, t_20);
        t_7[turn] = rd8 + 640u;
        let t_21 = keep(ieee_sub(input[t_7[turn]], ieee_sub(ieee_sub(f22, keep(f17)), t_20)));
        let f27 = ieee_add(f22, t_21);
        t_8[turn] = rd8 + 768u;
        let t_22 = keep(ieee_sub(input[t_8[turn]], ieee_sub(ieee_sub(f27, keep(f22)), t_21)));
        let f32_1 = ieee_add(f27, t_22);
        t_9[turn] = rd8 + 896u;
        t_10[turn] = t_9[turn] < t[turn];
        let f37 = ieee_add(f32_1, keep(ieee_sub(input[t_9[turn]], ieee_sub(ieee_sub(f32_1, keep(f27)), t_22))));
        t_11[turn] = r6 * 128u + r2[turn];
        parts[t_11[turn]] = f37;
    }
    {
        var turn = 2u;
        let r6 = (turn * 256u + invocation) / 128u;
        r1[turn] = (block_y << 3u) + r6;
        let r7 = r1[turn] << 16u;
        r2[turn] = (turn * 256u + invocation) % 128u;
        let rd7 = (block_x << 10u) + r2[turn];
        let rd8 = rd7 + r7;
        let t_14 = u32(rd7 < r2[turn]) + u32(i32(r7) >> 31u) + u32(rd8 < r7);
        t_12[turn] = rd8 << 2u;
        let t_15 = (t_14 << 2u) | (rd8 >> 30u);
        t_13[turn] = t_15 + 256u;
        t[turn] = args.input_bytes / 4u;
        let t_16 = t_12[turn] >> 2u;
        t_1[turn] = (t_15 == 0u) & (t_16 < t[turn]);
        let f2 = input[t_16];
        let f3 = ieee_add(f2, keep(0.0f));
        t_2[turn] = rd8 + 128u;
        t_3[turn] = t_2[turn] < t[turn];
        let t_17 = keep(ieee_sub(input[t_2[turn]], ieee_sub(f3, keep(f2))));
        let f7 = ieee_add(f3, t_17);
        t_4[turn] = rd8 + 256u;
        let t_18 = keep(ieee_sub(input[t_4[turn]], ieee_sub(ieee_sub(f7, keep(f3)), t_17)));
        let f12 = ieee_add(f7, t_18);
        t_5[turn] = rd8 + 384u;
        let t_19 = keep(ieee_sub(input[t_5[turn]], ieee_sub(ieee_sub(f12, keep(f7)), t_18)));
        let f17 = ieee_add(f12, t_19);
        t_6[turn] = rd8 + 512u;
        let t_20 = keep(ieee_sub(input[t_6[turn]], ieee_sub(ieee_sub(f17, keep(f12)), t_19)));
        let f22 = ieee_add(f17, t_20);
        t_7[turn] = rd8 + 640u;
        let t_21 = keep(ieee_sub(input[t_7[turn]], ieee_sub(ieee_sub(f22, keep(f17)), t_20)));
        let f27 = ieee_add(f22, t_21);
        t_8[turn] = rd8 + 768u;
        let t_22 = keep(ieee_sub(input[t_8[turn]], ieee_sub(ieee_sub(f27, keep(f22)), t_21)));
        let f32_1 = ieee_add(f27, t_22);
        t_9[turn] = rd8 + 896u;
        t_10[turn] = t_9[turn] < t[turn];
        let f37 = ieee_add(f32_1, keep(ieee_sub(input[t_9[turn]], ieee_sub(ieee_sub(f32_1, keep(f27)), t_22))));
        t_11[turn] = r6 * 128u + r2[turn];
        parts[t_11[turn]] = f37;
    }
    {
        var turn = 3u;
        let r6 = (turn * 256u + invocation) / 128u;
        r1[turn] = (block_y << 3u) + r6;
        let r7 = r1[turn] << 16u;
        r2[turn] = (turn * 256u + invocation) % 128u;
        let rd7 = (block_x << 10u) + r2[turn];
        let rd8 = rd7 + r7;
        let t_14 = u32(rd7 < r2[turn]) + u32(i32(r7) >> 31u) + u32(rd8 < r7);
        t_12[turn] = rd8 << 2u;
        let t_15 = (t_14 << 2u) | (rd8 >> 30u);
        t_13[turn] = t_15 + 256u;
        t[turn] = args.input_bytes / 4u;
        let t_16 = t_12[turn] >> 2u;
        t_1[turn] = (t_15 == 0u) & (t_16 < t[turn]);
        let f2 = input[t_16];
        let f3 = ieee_add(f2, keep(0.0f));
        t_2[turn] = rd8 + 128u;
        t_3[turn] = t_2[turn] < t[turn];
        let t_17 = keep(ieee_sub(input[t_2[turn]], ieee_sub(f3, keep(f2))));
        let f7 = ieee_add(f3, t_17);
        t_4[turn] = rd8 + 256u;
        let t_18 = keep(ieee_sub(input[t_4[turn]], ieee_sub(ieee_sub(f7, keep(f3)), t_17)));
        let f12 = ieee_add(f7, t_18);
        t_5[turn] = rd8 + 384u;
        let t_19 = keep(ieee_sub(input[t_5[turn]], ieee_sub(ieee_sub(f12, keep(f7)), t_18)));
        let f17 = ieee_add(f12, t_19);
        t_6[turn] = rd8 + 512u;
        let t_20 = keep(ieee_sub(input[t_6[turn]], ieee_sub(ieee_sub(f17, keep(f12)), t_19)));
        let f22 = ieee_add(f17, t_20);
        t_7[turn] = rd8 + 640u;
        let t_21 = keep(ieee_sub(input[t_7[turn]], ieee_sub(ieee_sub(f22, keep(f17)), t_20)));
        let f27 = ieee_add(f22, t_21);
        t_8[turn] = rd8 + 768u;
        let t_22 = keep(ieee_sub(input[t_8[turn]], ieee_sub(ieee_sub(f27, keep(f22)), t_21)));
        let f32_1 = ieee_add(f27, t_22);
        t_9[turn] = rd8 + 896u;
        t_10[turn] = t_9[turn] < t[turn];
        let f37 = ieee_add(f32_1, keep(ieee_sub(input[t_9[turn]], ieee_sub(ieee_sub(f32_1, keep(f27)), t_22))));
        t_11[turn] = r6 * 128u + r2[turn];
        parts[t_11[turn]] = f37;
    }
    workgroupBarrier();
    {
        var turn = 0u;
        let p1 = r2[turn] > 63u;
        if !((t_1[turn] & t_3[turn]) & t_10[turn]) {
            check(t_1[turn], 1u | (turn << 22u), t_12[turn], t_13[turn]);
            check((t_2[turn] < t[turn]), 2u | (turn << 22u), t_2[turn], 0u);
            check((t_4[turn] < t[turn]), 3u | (turn << 22u), t_4[turn], 0u);
            check((t_5[turn] < t[turn]), 4u | (turn << 22u), t_5[turn], 0u);
            check((t_6[turn] < t[turn]), 5u | (turn << 22u), t_6[turn], 0u);
            check((t_7[turn] < t[turn]), 6u | (turn << 22u), t_7[turn], 0u);
            check((t_8[turn] < t[turn]), 7u | (turn << 22u), t_8[turn], 0u);
            check((t_9[turn] < t[turn]), 8u | (turn << 22u), t_9[turn], 0u);
        }
        if !p1 {
            let t_23 = t_11[turn] + 64u;
            let t_24 = t_23 < 1024u;
            parts[t_11[turn]] = ieee_add(parts[select(0u, t_23, t_24)], parts[t_11[turn]]);
            check(t_24, 9u | (turn << 22u), t_23, 0u);
        }
    }
    {
        var turn = 1u;
        let p1 = r2[turn] > 63u;
        if !((t_1[turn] & t_3[turn]) & t_10[turn]) {
            check(t_1[turn], 1u | (turn << 22u), t_12[turn], t_13[turn]);
            check((t_2[turn] < t[turn]), 2u | (turn << 22u), t_2[turn], 0u);
            check((t_4[turn] < t[turn]), 3u | (turn << 22u), t_4[turn], 0u);
            check((t_5[turn] < t[turn]), 4u | (turn << 22u), t_5[turn], 0u);
            check((t_6[turn] < t[turn]), 5u | (turn << 22u), t_6[turn], 0u);
            check((t_7[turn] < t[turn]), 6u | (turn << 22u), t_7[turn], 0u);
            check((t_8[turn] < t[turn]), 7u | (turn << 22u), t_8[turn], 0u);
            check((t_9[turn] < t[turn]), 8u | (turn << 22u), t_9[turn], 0u);
        }
        if !p1 {
            let t_23 = t_11[turn] + 64u;
            let t_24 = t_23 < 1024u;
            parts[t_11[turn]] = ieee_add(parts[select(0u, t_23, t_24)], parts[t_11[turn]]);
            check(t_24, 9u | (turn << 22u), t_23, 0u);
        }
    }
    {
        var turn = 2u;
        let p1 = r2[turn] > 63u;
        if !((t_1[turn] & t_3[turn]) & t_10[turn]) {
            check(t_1[turn], 1u | (turn << 22u), t_12[turn], t_13[turn]);
            check((t_2[turn] < t[turn]), 2u | (turn << 22u), t_2[turn], 0u);
            check((t_4[turn] < t[turn]), 3u | (turn << 22u), t_4[turn], 0u);
            check((t_5[turn] < t[turn]), 4u | (turn << 22u), t_5[turn], 0u);
            check((t_6[turn] < t[turn]), 5u | (turn << 22u), t_6[turn], 0u);
            check((t_7[turn] < t[turn]), 6u | (turn << 22u), t_7[turn], 0u);
            check((t_8[turn] < t[turn]), 7u | (turn << 22u), t_8[turn], 0u);
            check((t_9[turn] < t[turn]), 8u | (turn << 22u), t_9[turn], 0u);
        }
        if !p1 {
            let t_23 = t_11[turn] + 64u;
            let t_24 = t_23 < 1024u;
            parts[t_11[turn]] = ieee_add(parts[select(0u, t_23, t_24)], parts[t_11[turn]]);
            check(t_24, 9u | (turn << 22u), t_23, 0u);
        }
    }
    {
        var turn = 3u;
        let p1 = r2[turn] > 63u;
        if !((t_1[turn] & t_3[turn]) & t_10[turn]) {
            check(t_1[turn], 1u | (turn << 22u), t_12[turn], t_13[turn]);
            check((t_2[turn] < t[turn]), 2u | (turn << 22u), t_2[turn], 0u);
            check((t_4[turn] < t[turn]), 3u | (turn << 22u), t_4[turn], 0u);
            check((t_5[turn] < t[turn]), 4u | (turn << 22u), t_5[turn], 0u);
            check((t_6[turn] < t[turn]), 5u | (turn << 22u), t_6[turn], 0u);
            check((t_7[turn] < t[turn]), 6u | (turn << 22u), t_7[turn], 0u);
            check((t_8[turn] < t[turn]), 7u | (turn << 22u), t_8[turn], 0u);
            check((t_9[turn] < t[turn]), 8u | (turn << 22u), t_9[turn], 0u);
        }
        if !p1 {
            let t_23 = t_11[turn] + 64u;
            let t_24 = t_23 < 1024u;
            parts[t_11[turn]] = ieee_add(parts[select(0u, t_23, t_24)], parts[t_11[turn]]);
            check(t_24, 9u | (turn << 22u), t_23, 0u);
        }
    }
    workgroupBarrier();
    var p2 = array<bool, 4>();
    {
        var turn = 0u;
        p2[turn] = r2[turn] > 31u;
        if !p2[turn] {
            let t_25 = t_11[turn] + 32u;
            let t_26 = t_25 < 1024u;
            parts[t_11[turn]] = ieee_add(parts[select(0u, t_25, t_26)], parts[t_11[turn]]);
            check(t_26, 10u | (turn << 22u), t_25, 0u);
        }
    }
    {
        var turn = 1u;
        p2[turn] = r2[turn] > 31u;
        if !p2[turn] {
            let t_25 = t_11[turn] + 32u;
            let t_26 = t_25 < 1024u;
            parts[t_11[turn]] = ieee_add(parts[select(0u, t_25, t_26)], parts[t_11[turn]]);
            check(t_26, 10u | (turn << 22u), t_25, 0u);
        }
    }
    {
        var turn = 2u;
        p2[turn] = r2[turn] > 31u;
        if !p2[turn] {
            let t_25 = t_11[turn] + 32u;
            let t_26 = t_25 < 1024u;
            parts[t_11[turn]] = ieee_add(parts[select(0u, t_25, t_26)], parts[t_11[turn]]);
            check(t_26, 10u | (turn << 22u), t_25, 0u);
        }
    }
    {
        var turn = 3u;
        p2[turn] = r2[turn] > 31u;
        if !p2[turn] {
            let t_25 = t_11[turn] + 32u;
            let t_26 = t_25 < 1024u;
            parts[t_11[turn]] = ieee_add(parts[select(0u, t_25, t_26)], parts[t_11[turn]]);
            check(t_26, 10u | (turn << 22u), t_25, 0u);
        }
    }
    workgroupBarrier();
    var t_27 = array<u32, 4>();
    var t_28 = array<u32, 4>();
    var f44 = array<f32, 4>();
    var warp_is_active = array<bool, 4>();
    {
        var turn = 0u;
        warp_is_active[turn] = !p2[turn];
        if warp_is_active[turn] {
            f44[turn] = parts[t_11[turn]];
            t_27[turn] = (turn * 256u + invocation) & 31u;
            let t_29 = t_27[turn] + 16u;
            t_28[turn] = select(t_27[turn], t_29, t_29 <= 31u);
            exchange[(turn * 256u + invocation)] = f44[turn];
        }
    }
    {
        var turn = 1u;
        warp_is_active[turn] = !p2[turn];
        if warp_is_active[turn] {
            f44[turn] = parts[t_11[turn]];
            t_27[turn] = (turn * 256u + invocation) & 31u;
            let t_29 = t_27[turn] + 16u;
            t_28[turn] = select(t_27[turn], t_29, t_29 <= 31u);
            exchange[(turn * 256u + invocation)] = f44[turn];
        }
    }
    {
        var turn = 2u;
        warp_is_active[turn] = !p2[turn];
        if warp_is_active[turn] {
            f44[turn] = parts[t_11[turn]];
            t_27[turn] = (turn * 256u + invocation) & 31u;
            let t_29 = t_27[turn] + 16u;
            t_28[turn] = select(t_27[turn], t_29, t_29 <= 31u);
            exchange[(turn * 256u + invocation)] = f44[turn];
        }
    }
    {
        var turn = 3u;
        warp_is_active[turn] = !p2[turn];
        if warp_is_active[turn] {
            f44[turn] = parts[t_11[turn]];
            t_27[turn] = (turn * 256u + invocation) & 31u;
            let t_29 = t_27[turn] + 16u;
            t_28[turn] = select(t_27[turn], t_29, t_29 <= 31u);
            exchange[(turn * 256u + invocation)] = f44[turn];
        }
    }
    warp_barrier();
    var t_30 = array<u32, 4>();
    var r19 = array<f32, 4>();
    {
        var turn = 0u;
        if warp_is_active[turn] {
            t_30[turn] = (turn * 256u + invocation) & 0xffffffe0u;
            let t_31 = t_30[turn] + t_28[turn];
            r19[turn] = exchange[select(0u, t_31, t_31 < 1024u)];
        }
    }
    {
        var turn = 1u;
        if warp_is_active[turn] {
            t_30[turn] = (turn * 256u + invocation) & 0xffffffe0u;
            let t_31 = t_30[turn] + t_28[turn];
            r19[turn] = exchange[select(0u, t_31, t_31 < 1024u)];
        }
    }
    {
        var turn = 2u;
        if warp_is_active[turn] {
            t_30[turn] = (turn * 256u + invocation) & 0xffffffe0u;
            let t_31 = t_30[turn] + t_28[turn];
            r19[turn] = exchange[select(0u, t_31, t_31 < 1024u)];
        }
    }
    {
        var turn = 3u;
        if warp_is_active[turn] {
            t_30[turn] = (turn * 256u + invocation) & 0xffffffe0u;
            let t_31 = t_30[turn] + t_28[turn];
            r19[turn] = exchange[select(0u, t_31, t_31 < 1024u)];
        }
    }
    warp_barrier();
    var t_32 = array<u32, 4>();
    var f46 = array<f32, 4>();
    {
        var turn = 0u;
        if warp_is_active[turn] {
            f46[turn] = ieee_add(f44[turn], r19[turn]);
            let t_33 = t_27[turn] + 8u;
            t_32[turn] = select(t_27[turn], t_33, t_33 <= 31u);
            exchange[(turn * 256u + invocation)] = f46[turn];
        }
    }
    {
        var turn = 1u;
        if warp_is_active[turn] {
            f46[turn] = ieee_add(f44[turn], r19[turn]);
            let t_33 = t_27[turn] + 8u;
            t_32[turn] = select(t_27[turn], t_33, t_33 <= 31u);
            exchange[(turn * 256u + invocation)] = f46[turn];
        }
    }
    {
        var turn = 2u;
        if warp_is_active[turn] {
            f46[turn] = ieee_add(f44[turn], r19[turn]);
            let t_33 = t_27[turn] + 8u;
            t_32[turn] = select(t_27[turn], t_33, t_33 <= 31u);
            exchange[(turn * 256u + invocation)] = f46[turn];
        }
    }
    {
        var turn = 3u;
        if warp_is_active[turn] {
            f46[turn] = ieee_add(f44[turn], r19[turn]);
            let t_33 = t_27[turn] + 8u;
            t_32[turn] = select(t_27[turn], t_33, t_33 <= 31u);
            exchange[(turn * 256u + invocation)] = f46[turn];
        }
    }
    warp_barrier();
    var r22 = array<f32, 4>();
    {
        var turn = 0u;
        if warp_is_active[turn] {
            let t_34 = t_30[turn] + t_32[turn];
            r22[turn] = exchange[select(0u, t_34, t_34 < 1024u)];
        }
    }
    {
        var turn = 1u;
        if warp_is_active[turn] {
            let t_34 = t_30[turn] + t_32[turn];
            r22[turn] = exchange[select(0u, t_34, t_34 < 1024u)];
        }
    }
    {
        var turn = 2u;
        if warp_is_active[turn] {
            let t_34 = t_30[turn] + t_32[turn];
            r22[turn] = exchange[select(0u, t_34, t_34 < 1024u)];
        }
    }
    {
        var turn = 3u;
        if warp_is_active[turn] {
            let t_34 = t_30[turn] + t_32[turn];
            r22[turn] = exchange[select(0u, t_34, t_34 < 1024u)];
        }
    }
    warp_barrier();
    var t_35 = array<u32, 4>();
    var f48 = array<f32, 4>();
    {
        var turn = 0u;
        if warp_is_active[turn] {
            f48[turn] = ieee_add(f46[turn], r22[turn]);
            let t_36 = t_27[turn] + 4u;
            t_35[turn] = select(t_27[turn], t_36, t_36 <= 31u);
            exchange[(turn * 256u + invocation)] = f48[turn];
        }
    }
    {
        var turn = 1u;
        if warp_is_active[turn] {
            f48[turn] = ieee_add(f46[turn], r22[turn]);
            let t_36 = t_27[turn] + 4u;
            t_35[turn] = select(t_27[turn], t_36, t_36 <= 31u);
            exchange[(turn * 256u + invocation)] = f48[turn];
        }
    }
    {
        var turn = 2u;
        if warp_is_active[turn] {
            f48[turn] = ieee_add(f46[turn], r22[turn]);
            let t_36 = t_27[turn] + 4u;
            t_35[turn] = select(t_27[turn], t_36, t_36 <= 31u);
            exchange[(turn * 256u + invocation)] = f48[turn];
        }
    }
    {
        var turn = 3u;
        if warp_is_active[turn] {
            f48[turn] = ieee_add(f46[turn], r22[turn]);
            let t_36 = t_27[turn] + 4u;
            t_35[turn] = select(t_27[turn], t_36, t_36 <= 31u);
            exchange[(turn * 256u + invocation)] = f48[turn];
        }
    }
    warp_barrier();
    var r25 = array<f32, 4>();
    {
        var turn = 0u;
        if warp_is_active[turn] {
            let t_37 = t_30[turn] + t_35[turn];
            r25[turn] = exchange[select(0u, t_37, t_37 < 1024u)];
        }
    }
    {
        var turn = 1u;
        if warp_is_active[turn] {
            let t_37 = t_30[turn] + t_35[turn];
            r25[turn] = exchange[select(0u, t_37, t_37 < 1024u)];
        }
    }
    {
        var turn = 2u;
        if warp_is_active[turn] {
            let t_37 = t_30[turn] + t_35[turn];
            r25[turn] = exchange[select(0u, t_37, t_37 < 1024u)];
        }
    }
    {
        var turn = 3u;
        if warp_is_active[turn] {
            let t_37 = t_30[turn] + t_35[turn];
            r25[turn] = exchange[select(0u, t_37, t_37 < 1024u)];
        }
    }
    warp_barrier();
    var t_38 = array<u32, 4>();
    var f50 = array<f32, 4>();
    {
        var turn = 0u;
        if warp_is_active[turn] {
            f50[turn] = ieee_add(f48[turn], r25[turn]);
            let t_39 = t_27[turn] + 2u;
            t_38[turn] = select(t_27[turn], t_39, t_39 <= 31u);
            exchange[(turn * 256u + invocation)] = f50[turn];
        }
    }
    {
        var turn = 1u;
        if warp_is_active[turn] {
            f50[turn] = ieee_add(f48[turn], r25[turn]);
            let t_39 = t_27[turn] + 2u;
            t_38[turn] = select(t_27[turn], t_39, t_39 <= 31u);
            exchange[(turn * 256u + invocation)] = f50[turn];
        }
    }
    {
        var turn = 2u;
        if warp_is_active[turn] {
            f50[turn] = ieee_add(f48[turn], r25[turn]);
            let t_39 = t_27[turn] + 2u;
            t_38[turn] = select(t_27[turn], t_39, t_39 <= 31u);
            exchange[(turn * 256u + invocation)] = f50[turn];
        }
    }
    {
        var turn = 3u;
        if warp_is_active[turn] {
            f50[turn] = ieee_add(f48[turn], r25[turn]);
            let t_39 = t_27[turn] + 2u;
            t_38[turn] = select(t_27[turn], t_39, t_39 <= 31u);
            exchange[(turn * 256u + invocation)] = f50[turn];
        }
    }
    warp_barrier();
    var r27 = array<f32, 4>();
    {
        var turn = 0u;
        if warp_is_active[turn] {
            let t_40 = t_30[turn] + t_38[turn];
            r27[turn] = exchange[select(0u, t_40, t_40 < 1024u)];
        }
    }
    {
        var turn = 1u;
        if warp_is_active[turn] {
            let t_40 = t_30[turn] + t_38[turn];
            r27[turn] = exchange[select(0u, t_40, t_40 < 1024u)];
        }
    }
    {
        var turn = 2u;
        if warp_is_active[turn] {
            let t_40 = t_30[turn] + t_38[turn];
            r27[turn] = exchange[select(0u, t_40, t_40 < 1024u)];
        }
    }
    {
        var turn = 3u;
        if warp_is_active[turn] {
            let t_40 = t_30[turn] + t_38[turn];
            r27[turn] = exchange[select(0u, t_40, t_40 < 1024u)];
        }
    }
    warp_barrier();
    var t_41 = array<u32, 4>();
    var f52 = array<f32, 4>();
    {
        var turn = 0u;
        if warp_is_active[turn] {
            f52[turn] = ieee_add(f50[turn], r27[turn]);
            let t_42 = t_27[turn] + 1u;
            t_41[turn] = select(t_27[turn], t_42, t_42 <= 31u);
            exchange[(turn * 256u + invocation)] = f52[turn];
        }
    }
    {
        var turn = 1u;
        if warp_is_active[turn] {
            f52[turn] = ieee_add(f50[turn], r27[turn]);
            let t_42 = t_27[turn] + 1u;
            t_41[turn] = select(t_27[turn], t_42, t_42 <= 31u);
            exchange[(turn * 256u + invocation)] = f52[turn];
        }
    }
    {
        var turn = 2u;
        if warp_is_active[turn] {
            f52[turn] = ieee_add(f50[turn], r27[turn]);
            let t_42 = t_27[turn] + 1u;
            t_41[turn] = select(t_27[turn], t_42, t_42 <= 31u);
            exchange[(turn * 256u + invocation)] = f52[turn];
        }
    }
    {
        var turn = 3u;
        if warp_is_active[turn] {
            f52[turn] = ieee_add(f50[turn], r27[turn]);
            let t_42 = t_27[turn] + 1u;
            t_41[turn] = select(t_27[turn], t_42, t_42 <= 31u);
            exchange[(turn * 256u + invocation)] = f52[turn];
        }
    }
    warp_barrier();
    var r30 = array<f32, 4>();
    {
        var turn = 0u;
        if warp_is_active[turn] {
            let t_43 = t_30[turn] + t_41[turn];
            r30[turn] = exchange[select(0u, t_43, t_43 < 1024u)];
        }
    }
    {
        var turn = 1u;
        if warp_is_active[turn] {
            let t_43 = t_30[turn] + t_41[turn];
            r30[turn] = exchange[select(0u, t_43, t_43 < 1024u)];
        }
    }
    {
        var turn = 2u;
        if warp_is_active[turn] {
            let t_43 = t_30[turn] + t_41[turn];
            r30[turn] = exchange[select(0u, t_43, t_43 < 1024u)];
        }
    }
    {
        var turn = 3u;
        if warp_is_active[turn] {
            let t_43 = t_30[turn] + t_41[turn];
            r30[turn] = exchange[select(0u, t_43, t_43 < 1024u)];
        }
    }
    warp_barrier();
    {
        var turn = 0u;
        if warp_is_active[turn] {
            let f1 = bitcast<u32>(ieee_add(f52[turn], r30[turn]));
            if r2[turn] == 0u {
                let t_44 = r1[turn] < args.sums_bytes / 4u;
                if t_44 { atomic_add_f32_native_flushing_s(r1[turn], f1); }
                check(t_44, 11u | (turn << 22u), r1[turn], 0u);
            }
        }
    }
    {
        var turn = 1u;
        if warp_is_active[turn] {
            let f1 = bitcast<u32>(ieee_add(f52[turn], r30[turn]));
            if r2[turn] == 0u {
                let t_44 = r1[turn] < args.sums_bytes / 4u;
                if t_44 { atomic_add_f32_native_flushing_s(r1[turn], f1); }
                check(t_44, 11u | (turn << 22u), r1[turn], 0u);
            }
        }
    }
    {
        var turn = 2u;
        if warp_is_active[turn] {
            let f1 = bitcast<u32>(ieee_add(f52[turn], r30[turn]));
            if r2[turn] == 0u {
                let t_44 = r1[turn] < args.sums_bytes / 4u;
                if t_44 { atomic_add_f32_native_flushing_s(r1[turn], f1); }
                check(t_44, 11u | (turn << 22u), r1[turn], 0u);
            }
        }
    }
    {
        var turn = 3u;
        if warp_is_active[turn] {
            let f1 = bitcast<u32>(ieee_add(f52[turn], r30[turn]));
            if r2[turn] == 0u {
                let t_44 = r1[turn] < args.sums_bytes / 4u;
                if t_44 { atomic_add_f32_native_flushing_s(r1[turn], f1); }
                check(t_44, 11u | (turn << 22u), r1[turn], 0u);
            }
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn atomic_add_f32_native_flushing_s(index: u32, x: u32) -> u32 {
    var old = atomicLoad(&sums[index]);
    loop {
        let seen = atomicCompareExchangeWeak(&sums[index], old, atomic_add_f32_native_flushing(old, x));
        if seen.exchanged {
            break;
        }
        old = seen.old_value;
    }
    return old;
}

fn ieee_add(a: f32, b: f32) -> f32 {
    var sum = a + b;
    // Both are below 2^-63.
    if ((bitcast<u32>(a) | bitcast<u32>(b)) & 0x60000000u) == 0u {
        let large = keep(raised(a) + raised(b));
        sum = with_sign_of(lowered_bits(large, abs(large) + RAISED_NORMAL), large);
    }
    return keep(sum);
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
}

fn ieee_sub(a: f32, b: f32) -> f32 {
    return ieee_add(a, bitcast<f32>(bitcast<u32>(b) ^ 0x80000000u));
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
}

// Only a warp's lanes need to meet here, but WGSL has no barrier for so few.
fn warp_barrier() {
    workgroupBarrier();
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

fn atomic_add_f32_native_flushing(old: u32, x: u32) -> u32 {
    return float_flush(atomic_add_f32_native(float_flush(old, 823u), float_flush(x, 823u)), 823u);
}

// x * 2^80, for an x below 2^48.
fn raised(x: f32) -> f32 {
    let bits = magnitude_bits(x);
    let subnormal = bitcast<f32>(bitcast<u32>(RAISED_NORMAL) | bits) - RAISED_NORMAL;
    return with_sign_of(select(bits + (80u << 23u), bitcast<u32>(subnormal), bits < 0x800000u), x);
}

fn with_sign_of(magnitude: u32, x: f32) -> f32 {
    return bitcast<f32>(magnitude | (bitcast<u32>(x) & 0x80000000u));
}

// The bits of |x| / 2^80, given |x| + RAISED_NORMAL, which rounds as a subnormal result must.
fn lowered_bits(x: f32, rounded: f32) -> u32 {
    let normal = bitcast<u32>(RAISED_NORMAL);
    return select(magnitude_bits(x) - (80u << 23u), bitcast<u32>(rounded) - normal, magnitude_bits(x) < normal);
}

// The least normal number, scaled up. Its last bit is worth the least subnormal, scaled up.
const RAISED_NORMAL = 0x1p-46f;

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

// A subnormal number becomes a zero of its sign.
fn float_flush(x: u32, format: u32) -> u32 {
    return select(x, x & float_sign_bit(format), (x & float_infinity(format)) == 0u);
}

fn atomic_add_f32_native(old: u32, x: u32) -> u32 {
    return bitcast<u32>(bitcast<f32>(old) + keep(bitcast<f32>(x)));
}

// The mask is hidden, since LLVM turns a test of these bits for zero into a comparison of floats,
// which flushes. For the same reason, a result that may be subnormal passes through `keep`.
fn magnitude_bits(x: f32) -> u32 {
    return bitcast<u32>(x) & (0x7fffffffu ^ opaque_zero());
}

fn float_sign_bit(format: u32) -> u32 {
    return 1u << (format / 100u + fraction_bits(format));
}

fn float_infinity(format: u32) -> u32 {
    return float_sign_bit(format) - float_least_normal(format);
}

fn fraction_bits(format: u32) -> u32 {
    return format % 100u;
}

fn float_least_normal(format: u32) -> u32 {
    return 1u << fraction_bits(format);
}
