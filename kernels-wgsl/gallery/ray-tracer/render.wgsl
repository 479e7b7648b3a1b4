struct Args {
    param_1: u32,
    param_2: u32,
    param_3: f32,
    param_4: f32,
    param_5: f32,
    image_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> balls: array<f32>;
@group(0) @binding(2) var<storage, read_write> image: array<u32>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    let r1 = block_x * 16u + thread % 16u;
    let r2 = block_y * 16u + thread / 16u;
    if !((i32(r1) >= i32(args.param_1)) | (i32(r2) >= i32(args.param_2))) {
        let f133 = from_i32(args.param_2);
        let f134 = from_i32(r1 - u32(i32(args.param_1 + (args.param_1 >> 31u)) >> 1u));
        let f135 = from_i32(u32(i32(args.param_2 + (args.param_2 >> 31u)) >> 1u) - r2);
        let f136 = fma(keep(1.0f - args.param_3) * 0.2f, f133, f135);
        let f137 = mul_rn(f133, 1.2f);
        let t = keep(1.0f / keep(sqrt(fma(f137, f137, fma(f134, f134, mul_rn(f136, f136))))));
        let f1 = mul_rn(t, f134);
        let f2 = mul_rn(f136, t);
        let f3 = mul_rn(f137, t);
        let f142 = sin_approx(args.param_4);
        let f144 = cos_approx(args.param_4);
        let f4 = 1.0f / keep(sqrt(fma(f144, f144, fma(f142, f142, 1.0f))));
        let t_1 = keep(f4);
        let f5 = mul_rn(f142, t_1);
        let f6 = f144 * t_1;
        let f7 = -f6;
        var f576: f32;
        var f575: f32;
        var f574: f32;
        var f555: f32;
        var f554: f32;
        var f553: f32;
        var f552: f32;
        var f551: f32;
        var f550: f32;
        var f549: f32;
        var f548: f32;
        var f547: f32;
        var f546: f32;
        var f545: f32;
        var f544: f32;
        if -0.001f < keep(f2) {
            let f239 = clamp_to_unit(f2 * 3.0f);
            let f240 = balls[3];
            let f241 = balls[10];
            let f242 = balls[17];
            f576 = fma(f239, 0.100000024f, 0.5f);
            f575 = fma(f239, -0.52000004f, 0.72f);
            f574 = fma(f239, -0.94f, 1.0f);
            f555 = balls[0];
            f554 = balls[1];
            f553 = balls[2];
            f552 = balls[7];
            f551 = balls[8];
            f550 = balls[9];
            f549 = balls[14];
            f548 = balls[15];
            f547 = balls[16];
            f546 = f240 * f240;
            f545 = f241 * f241;
            f544 = f242 * f242;
        } else {
            let t_2 = keep(args.param_3 / -f2);
            let t_3 = keep(fma(f1, t_2, keep(0.0f)));
            let t_4 = keep(fma(f3, t_2, keep(0.0f)));
            let f158 = fma(t_2, t_2, 1.0f);
            let f160 = mul_rn(mul_rn(sin_approx(t_3 * 3.0f), sin_approx(t_4 * 3.0f)), 200.0f) / f158;
            let f555_1 = balls[0];
            let f165 = f555_1 - t_3;
            let f554_1 = balls[1];
            let t_5 = keep(fma(f2, t_2, args.param_3));
            let f166 = f554_1 - t_5;
            let f553_1 = balls[2];
            let f167 = f553_1 - t_4;
            let t_6 = keep(f4);
            let f171 = fmax(fma(f167, f7, fma(f5, f165, mul_rn(t_6, f166))), 0.0f);
            let f173 = keep(f165) - f5 * f171;
            let f175 = keep(f166) - t_6 * f171;
            let f176 = fma(f6, f171, keep(f167));
            let f177 = balls[3];
            let f546_1 = f177 * f177;
            let f183 = clamp_to_unit(fma(f546_1 - keep(fma(f176, f176, fma(f173, f173, mul_rn(f175, f175)))), 3.0f, 0.3f));
            let f186 = mul_rn(fma(clamp_to_unit(keep(f160) + 0.5f), 0.6f, 0.08f), 1.0f - f183 * 0.8f);
            let f552_1 = balls[7];
            let f187 = f552_1 - t_3;
            let f551_1 = balls[8];
            let f188 = f551_1 - t_5;
            let f550_1 = balls[9];
            let f189 = f550_1 - t_4;
            let f193 = fmax(fma(f189, f7, fma(f5, f187, mul_rn(t_6, f188))), 0.0f);
            let f195 = keep(f187) - f5 * f193;
            let f197 = keep(f188) - t_6 * f193;
            let f198 = fma(f6, f193, keep(f189));
            let f199 = balls[10];
            let f545_1 = f199 * f199;
            let f205 = clamp_to_unit(fma(f545_1 - keep(fma(f198, f198, fma(f195, f195, mul_rn(f197, f197)))), 3.0f, 0.3f));
            let f549_1 = balls[14];
            let f209 = f549_1 - t_3;
            let f548_1 = balls[15];
            let f210 = f548_1 - t_5;
            let f547_1 = balls[16];
            let f211 = f547_1 - t_4;
            let f215 = fmax(fma(f211, f7, fma(f5, f209, mul_rn(t_6, f210))), 0.0f);
            let f217 = keep(f209) - f5 * f215;
            let f219 = keep(f210) - t_6 * f215;
            let f220 = fma(f6, f215, keep(f211));
            let f221 = balls[17];
            let f544_1 = f221 * f221;
            let f227 = clamp_to_unit(fma(f544_1 - keep(fma(f220, f220, fma(f217, f217, mul_rn(f219, f219)))), 3.0f, 0.3f));
            let f230 = mul_rn(mul_rn(f186, 1.0f - f205 * 0.8f), 1.0f - f227 * 0.8f);
            let f232 = clamp_to_unit(t_2 / keep(30.0f));
            let f233 = f232 * f232;
            f576 = fma(f233, 0.5f - f230, f230);
            f575 = fma(f233, 0.72f - f230, f230);
            f574 = fma(f233, 1.0f - keep(f230), f230);
            f555 = f555_1;
            f554 = f554_1;
            f553 = f553_1;
            f552 = f552_1;
            f551 = f551_1;
            f550 = f550_1;
            f549 = f549_1;
            f548 = f548_1;
            f547 = f547_1;
            f546 = f546_1;
            f545 = f545_1;
            f544 = f544_1;
        }
        let f56 = balls[4];
        let f57 = balls[5];
        let f58 = balls[6];
        let f59 = balls[11];
        let f60 = balls[12];
        let f61 = balls[13];
        let f62 = balls[18];
        let f63 = balls[19];
        let f64_1 = balls[20];
        var f576_1 = f576;
        var f575_1 = f575;
        var f574_1 = f574;
        var r27 = 0xfffffffdu;
        var rd10 = 0x400000u;
        var f576_2: f32;
        var f575_2: f32;
        var f574_2: f32;
        loop {
            let f68 = balls[rd10 + 0xffc00001u];
            let f243 = f68 - args.param_3;
            let f69 = balls[rd10 + 0xffc00000u];
            let f70 = balls[rd10 + 0xffc00002u];
            let f71 = fma(f3, f70, fma(f1, f69, mul_rn(f2, f243)));
            let f247 = fmax(f71, 0.0f);
            let f249 = f69 - f1 * f247;
            let f251 = keep(f243) - f2 * f247;
            let f253 = f70 - f3 * f247;
            let f254 = balls[rd10 + 0xffc00003u];
            let f72 = f254 * f254 - keep(fma(f253, f253, fma(f249, f249, mul_rn(f251, f251))));
            if 0.0f < keep(f72) {
                let f260 = keep(f71) - keep(sqrt(f72));
                let f73 = fma(f1, f260, keep(0.0f));
                let f74 = fma(f2, f260, args.param_3);
                let f75 = fma(f3, f260, keep(0.0f));
                let f261 = keep(f73) - f69;
                let f262 = keep(f74) - f68;
                let f263 = keep(f75) - f70;
                let t_7 = keep(1.0f / keep(sqrt(fma(f263, f263, fma(f261, f261, mul_rn(f262, f262))))));
                let f268 = t_7 * f261;
                let f269 = mul_rn(t_7, f262);
                let f270 = t_7 * f263;
                let f274 = fma(f3, f270, fma(f1, f268, mul_rn(f2, f269))) * -2.0f;
                let f76 = fma(f268, f274, f1);
                let f77 = fma(f269, f274, f2);
                let f78 = fma(f270, f274, f3);
                let f278 = clamp_to_unit(fma(f270, f7, fma(f5, f268, mul_rn(keep(f4), f269))));
                var f567: f32;
                var f566: f32;
                var f565: f32;
                if -0.001f < f77 {
                    let f373 = clamp_to_unit(f77 * 3.0f);
                    f567 = fma(f373, 0.100000024f, 0.5f);
                    f566 = fma(f373, -0.52000004f, 0.72f);
                    f565 = fma(f373, -0.94f, 1.0f);
                } else {
                    let t_8 = keep(f74 / -f77);
                    let f285 = fma(f76, t_8, f73);
                    let f287 = fma(f78, t_8, f75);
                    let f294 = fma(t_8, t_8, 1.0f);
                    let f296 = mul_rn(mul_rn(sin_approx(f285 * 3.0f), sin_approx(f287 * 3.0f)), 200.0f) / f294;
                    let t_9 = keep(f285);
                    let f302 = f555 - t_9;
                    let t_10 = keep(fma(f77, t_8, f74));
                    let f303 = f554 - t_10;
                    let t_11 = keep(f287);
                    let f304 = f553 - t_11;
                    let t_12 = keep(f4);
                    let f308 = fmax(fma(f304, f7, fma(f5, f302, mul_rn(t_12, f303))), 0.0f);
                    let f310 = keep(f302) - f5 * f308;
                    let f312 = keep(f303) - t_12 * f308;
                    let f313 = fma(f6, f308, keep(f304));
                    let f319 = clamp_to_unit(fma(f546 - keep(fma(f313, f313, fma(f310, f310, mul_rn(f312, f312)))), 3.0f, 0.3f));
                    let f322 = mul_rn(fma(clamp_to_unit(keep(f296) + 0.5f), 0.6f, 0.08f), 1.0f - f319 * 0.8f);
                    let f323 = f552 - t_9;
                    let f324 = f551 - t_10;
                    let f325 = f550 - t_11;
                    let f329 = fmax(fma(f325, f7, fma(f5, f323, mul_rn(t_12, f324))), 0.0f);
                    let f331 = keep(f323) - f5 * f329;
                    let f333 = keep(f324) - t_12 * f329;
                    let f334 = fma(f6, f329, keep(f325));
                    let f340 = clamp_to_unit(fma(f545 - keep(fma(f334, f334, fma(f331, f331, mul_rn(f333, f333)))), 3.0f, 0.3f));
                    let f344 = f549 - t_9;
                    let f345 = f548 - t_10;
                    let f346 = f547 - t_11;
                    let f350 = fmax(fma(f346, f7, fma(f5, f344, mul_rn(t_12, f345))), 0.0f);
                    let f352 = keep(f344) - f5 * f350;
                    let f354 = keep(f345) - t_12 * f350;
                    let f355 = fma(f6, f350, keep(f346));
                    let f361 = clamp_to_unit(fma(f544 - keep(fma(f355, f355, fma(f352, f352, mul_rn(f354, f354)))), 3.0f, 0.3f));
                    let f364 = mul_rn(mul_rn(f322, 1.0f - f340 * 0.8f), 1.0f - f361 * 0.8f);
                    let f366 = clamp_to_unit(t_8 / keep(30.0f));
                    let f367 = f366 * f366;
                    f567 = fma(f367, 0.5f - f364, f364);
                    f566 = fma(f367, 0.72f - f364, f364);
                    f565 = fma(f367, 1.0f - keep(f364), f364);
                }
                let f374 = f555 - keep(f73);
                let f376 = f554 - keep(f74);
                let f378 = f553 - keep(f75);
                let f97 = fma(f378, f78, fma(f376, f77, mul_rn(f374, f76)));
                let f380 = fmax(f97, 0.0f);
                let f382 = keep(f374) - f76 * f380;
                let f384 = keep(f376) - f77 * f380;
                let f386 = keep(f378) - f78 * f380;
                let f98 = f546 - keep(fma(f386, f386, fma(f382, f382, mul_rn(f384, f384))));
                var f567_1: f32;
                var f566_1: f32;
                var f565_1: f32;
                if (r27 == 0xfffffffdu) | !(0.0f < keep(f98)) {
                    f567_1 = f567;
                    f566_1 = f566;
                    f565_1 = f565;
                } else {
                    let f391 = keep(f97) - keep(sqrt(f98));
                    let f395 = keep(fma(f76, f391, f73)) - f555;
                    let f396 = keep(fma(f77, f391, f74)) - f554;
                    let f397 = keep(fma(f78, f391, f75)) - f553;
                    let t_13 = keep(1.0f / keep(sqrt(fma(f397, f397, fma(f395, f395, mul_rn(f396, f396))))));
                    let f407 = fma(t_13 * f397, f7, fma(f5, t_13 * f395, mul_rn(keep(f4), mul_rn(t_13, f396))));
                    let f409 = fma(clamp_to_unit(f407), 0.88f, 0.12f);
                    let f414 = clamp_to_unit(f98 * 10.0f);
                    let t_14 = keep(f565);
                    let t_15 = keep(f566);
                    let t_16 = keep(f567);
                    f567_1 = fma(f414, f58 * f409 - t_16, t_16);
                    f566_1 = fma(f414, f57 * f409 - t_15, t_15);
                    f565_1 = fma(f414, f56 * f409 - t_14, t_14);
                }
                let f418 = f552 - keep(f73);
                let f419 = f551 - keep(f74);
                let f422 = f550 - keep(f75);
                let f105 = fma(f422, f78, fma(f418, f76, mul_rn(f419, f77)));
                let f424 = fmax(f105, 0.0f);
                let f426 = keep(f418) - f76 * f424;
                let f428 = keep(f419) - f77 * f424;
                let f430 = keep(f422) - f78 * f424;
                let f106 = f545 - keep(fma(f430, f430, fma(f426, f426, mul_rn(f428, f428))));
                var f567_2: f32;
                var f566_2: f32;
                var f565_2: f32;
                if (r27 == 0xfffffffeu) | !(0.0f < keep(f106)) {
                    f567_2 = f567_1;
                    f566_2 = f566_1;
                    f565_2 = f565_1;
                } else {
                    let f435 = keep(f105) - keep(sqrt(f106));
                    let f439 = keep(fma(f76, f435, f73)) - f552;
                    let f440 = keep(fma(f77, f435, f74)) - f551;
                    let f441 = keep(fma(f78, f435, f75)) - f550;
                    let t_17 = keep(1.0f / keep(sqrt(fma(f441, f441, fma(f439, f439, mul_rn(f440, f440))))));
                    let f451 = fma(t_17 * f441, f7, fma(f5, t_17 * f439, mul_rn(keep(f4), mul_rn(t_17, f440))));
                    let f453 = fma(clamp_to_unit(f451), 0.88f, 0.12f);
                    let f458 = clamp_to_unit(f106 * 10.0f);
                    let t_18 = keep(f565_1);
                    let t_19 = keep(f566_1);
                    let t_20 = keep(f567_1);
                    f567_2 = fma(f458, f61 * f453 - t_20, t_20);
                    f566_2 = fma(f458, f60 * f453 - t_19, t_19);
                    f565_2 = fma(f458, f59 * f453 - t_18, t_18);
                }
                let f462 = f549 - keep(f73);
                let f463 = f548 - keep(f74);
                let f466 = f547 - keep(f75);
                let f113 = fma(f466, f78, fma(f462, f76, mul_rn(f463, f77)));
                let f468 = fmax(f113, 0.0f);
                let f470 = keep(f462) - f76 * f468;
                let f472 = keep(f463) - f77 * f468;
                let f474 = keep(f466) - f78 * f468;
                let f114 = f544 - keep(fma(f474, f474, fma(f470, f470, mul_rn(f472, f472))));
                var f567_3: f32;
                var f566_3: f32;
                var f565_3: f32;
                if (r27 == 0xffffffffu) | !(0.0f < keep(f114)) {
                    f567_3 = f567_2;
                    f566_3 = f566_2;
                    f565_3 = f565_2;
                } else {
                    let f479 = keep(f113) - keep(sqrt(f114));
                    let f483 = keep(fma(f76, f479, f73)) - f549;
                    let f484 = keep(fma(f77, f479, f74)) - f548;
                    let f485 = keep(fma(f78, f479, f75)) - f547;
                    let t_21 = keep(1.0f / keep(sqrt(fma(f485, f485, fma(f483, f483, mul_rn(f484, f484))))));
                    let f495 = fma(t_21 * f485, f7, fma(f5, t_21 * f483, mul_rn(keep(f4), mul_rn(t_21, f484))));
                    let f497 = fma(clamp_to_unit(f495), 0.88f, 0.12f);
                    let f502 = clamp_to_unit(f114 * 10.0f);
                    let t_22 = keep(f565_2);
                    let t_23 = keep(f566_2);
                    let t_24 = keep(f567_2);
                    f567_3 = fma(f502, f64_1 * f497 - t_24, t_24);
                    f566_3 = fma(f502, f63 * f497 - t_23, t_23);
                    f565_3 = fma(f502, f62 * f497 - t_22, t_22);
                }
                let f543 = fma(f278, 0.88f, 0.12f);
                let f541 = mul_rn(balls[rd10 + 0xffc00006u], f543);
                let f539 = mul_rn(balls[rd10 + 0xffc00005u], f543);
                let f537 = mul_rn(balls[rd10 + 0xffc00004u], f543);
                let f516 = clamp_to_unit(fma(fma(f78, f7, fma(f5, f76, mul_rn(keep(f4), f77))), 40.0f, -39.0f));
                let f518 = f516 * f516;
                let t_25 = keep(fma(keep(f565_3) - f537, args.param_5, f537));
                let t_26 = keep(fma(keep(f566_3) - f539, args.param_5, f539));
                let t_27 = keep(fma(keep(f567_3) - f541, args.param_5, f541));
                let f526 = clamp_to_unit(f72 * 25.0f);
                let t_28 = keep(f574_1);
                let t_29 = keep(f575_1);
                let t_30 = keep(f576_1);
                f576_2 = fma(f526, keep(fma(f518, 1.0f - t_27, t_27)) - t_30, t_30);
                f575_2 = fma(f526, keep(fma(f518, 1.0f - t_26, t_26)) - t_29, t_29);
                f574_2 = fma(f526, keep(fma(f518, 1.0f - t_25, t_25)) - t_28, t_28);
            } else {
                f576_2 = f576_1;
                f575_2 = f575_1;
                f574_2 = f574_1;
            }
            let r27_1 = r27 + 1u;
            let rd10_1 = rd10 + 7u;
            if r27_1 == 0u {
                break;
            }
            f576_1 = f576_2;
            f575_1 = f575_2;
            f574_1 = f574_2;
            r27 = r27_1;
            rd10 = rd10_1;
        }
        let r25 = r2 * args.param_1 + r1;
        let t_31 = (to_u32(keep(sqrt(f575_2)) * 255.0f) & 255u) << 8u;
        let t_32 = (to_u32(keep(sqrt(f576_2)) * 255.0f) & 255u) << 16u;
        let t_33 = (to_u32(keep(sqrt(f574_2)) * 255.0f) & 255u) + t_31 + t_32;
        let t_34 = r25 < args.image_bytes / 4u;
        if t_34 { image[r25] = t_33 + 0xff000000u; }
        check(t_34, 1u, r25, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn from_i32(x: u32) -> f32 {
    return f32(i32(x));
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
}

// a * b, in a form that costs the same but that a driver cannot regroup with another product.
fn mul_rn(a: f32, b: f32) -> f32 {
    return fma(a, b, bitcast<f32>(0x80000000u ^ opaque_zero()));
}

fn sin_approx(x: f32) -> f32 {
    let turns = round(x * 0.318309886);
    return select(reduced_sine(x, turns, turns), bitcast<f32>(float_flush(bitcast<u32>(x), 823u)), is_tiny(x));
}

fn cos_approx(x: f32) -> f32 {
    let below = floor(x * 0.318309886);
    return select(reduced_sine(x, keep(below + 0.5), below + 1.0), 1.0, is_tiny(x));
}

// Clamps to [0, 1]. NaN becomes 0.
fn clamp_to_unit(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    return bitcast<f32>(select(min(bits, 0x3f800000u), 0u, bits > 0x7f800000u));
}

// The greater, or the number if one is NaN.
fn fmax(a: f32, b: f32) -> f32 {
    return select(b, a, (float_precedes(bitcast<u32>(b), bitcast<u32>(a), 823u) & !is_nan(a)) | is_nan(b));
}

// Cuts toward zero and clamps. NaN becomes 0.
fn to_u32(x: f32) -> u32 {
    return select(select(u32(x), 0xffffffffu, x >= 0x1p32f), 0u, bitcast<u32>(x) > 0x7f800000u);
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

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// sin(x - turns * pi), negated if `flip` is odd, for `turns` within a half of x / pi.
fn reduced_sine(x: f32, turns: f32, flip: f32) -> f32 {
    // The first part of pi is short, so that its multiples are exact.
    let r = clamp(keep(keep(x) - turns * 3.140625) - turns * 0.000967653589793, -1.6, 1.6);
    let s = r * r;
    let tail = -0.000198410649 + s * (2.75348884e-06 + s * -2.40443949e-08);
    let sine = min(abs(r + r * s * (-0.166666672 + s * (0.00833333284 + s * tail))), 1.0);
    let sign_bit = (bitcast<u32>(r) & 0x80000000u) ^ (u32(i32(flip)) << 31u);
    return bitcast<f32>(select(0x7fffffffu, bitcast<u32>(sine) | sign_bit, is_finite(x)));
}

// A subnormal number becomes a zero of its sign.
fn float_flush(x: u32, format: u32) -> u32 {
    return select(x, x & float_sign_bit(format), (x & float_infinity(format)) == 0u);
}

// Whether x^2 vanishes beside 1.
fn is_tiny(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) < 0x39000000u;
}

// Whether a comes before b, with -0 before +0. Either answer is right for equal bits.
fn float_precedes(a: u32, b: u32, format: u32) -> bool {
    return (a < b) != float_is_negative(a | b, format);
}

// Drivers may assume that there is no NaN, so this looks at the bits.
fn is_nan(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u;
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

fn is_finite(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) < 0x7f800000u;
}

fn float_sign_bit(format: u32) -> u32 {
    return 1u << (format / 100u + fraction_bits(format));
}

fn float_infinity(format: u32) -> u32 {
    return float_sign_bit(format) - float_least_normal(format);
}

fn float_is_negative(x: u32, format: u32) -> bool {
    return x >= float_sign_bit(format);
}

fn fraction_bits(format: u32) -> u32 {
    return format % 100u;
}

fn float_least_normal(format: u32) -> u32 {
    return 1u << fraction_bits(format);
}
