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
    loop_budget: u32,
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
    start_budget(args.loop_budget, 1u);
    let r1 = block_x * 16u + thread % 16u;
    let r2 = block_y * 16u + thread / 16u;
    if !(i32(r1) >= i32(args.param_1) || i32(r2) >= i32(args.param_2)) {
        let t = from_i32(args.param_2);
        let t_1 = from_i32(r1 - u32(i32(args.param_1 + (args.param_1 >> 31u)) >> 1u));
        let t_2 = from_i32(u32(i32(args.param_2 + (args.param_2 >> 31u)) >> 1u) - r2);
        let t_3 = fma(keep(1.0f - args.param_3) * 0.2f, t, t_2);
        let t_4 = mul_rn(t, 1.2f);
        let t_5 = keep(1.0f / keep(sqrt(fma(t_4, t_4, fma(t_1, t_1, mul_rn(t_3, t_3))))));
        let t_6 = mul_rn(t_5, t_1);
        let t_7 = mul_rn(t_3, t_5);
        let t_8 = mul_rn(t_4, t_5);
        let t_9 = sin_approx(args.param_4);
        let t_10 = cos_approx(args.param_4);
        let t_11 = 1.0f / keep(sqrt(fma(t_10, t_10, fma(t_9, t_9, 1.0f))));
        let t_12 = keep(t_11);
        let t_13 = mul_rn(t_9, t_12);
        let t_14 = t_10 * t_12;
        let t_15 = -t_14;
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
        if -0.001f < keep(t_7) {
            let t_16 = clamp_to_unit(t_7 * 3.0f);
            let f240 = balls[3];
            let f241 = balls[10];
            let f242 = balls[17];
            f576 = fma(t_16, 0.100000024f, 0.5f);
            f575 = fma(t_16, -0.52000004f, 0.72f);
            f574 = fma(t_16, -0.94f, 1.0f);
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
            let t_17 = keep(args.param_3 / -t_7);
            let t_18 = keep(fma(t_6, t_17, keep(0.0f)));
            let t_19 = keep(fma(t_8, t_17, keep(0.0f)));
            let t_20 = fma(t_17, t_17, 1.0f);
            let t_21 = mul_rn(mul_rn(sin_approx(t_18 * 3.0f), sin_approx(t_19 * 3.0f)), 200.0f) / t_20;
            let f555_1 = balls[0];
            let t_22 = f555_1 - t_18;
            let f554_1 = balls[1];
            let t_23 = keep(fma(t_7, t_17, args.param_3));
            let t_24 = f554_1 - t_23;
            let f553_1 = balls[2];
            let t_25 = f553_1 - t_19;
            let t_26 = keep(t_11);
            let t_27 = fmax(fma(t_25, t_15, fma(t_13, t_22, mul_rn(t_26, t_24))), 0.0f);
            let t_28 = keep(t_22) - t_13 * t_27;
            let t_29 = keep(t_24) - t_26 * t_27;
            let t_30 = fma(t_14, t_27, keep(t_25));
            let f177 = balls[3];
            let t_31 = f177 * f177;
            let t_32 = clamp_to_unit(fma(t_31 - keep(fma(t_30, t_30, fma(t_28, t_28, mul_rn(t_29, t_29)))), 3.0f, 0.3f));
            let t_33 = mul_rn(fma(clamp_to_unit(keep(t_21) + 0.5f), 0.6f, 0.08f), 1.0f - t_32 * 0.8f);
            let f552_1 = balls[7];
            let t_34 = f552_1 - t_18;
            let f551_1 = balls[8];
            let t_35 = f551_1 - t_23;
            let f550_1 = balls[9];
            let t_36 = f550_1 - t_19;
            let t_37 = fmax(fma(t_36, t_15, fma(t_13, t_34, mul_rn(t_26, t_35))), 0.0f);
            let t_38 = keep(t_34) - t_13 * t_37;
            let t_39 = keep(t_35) - t_26 * t_37;
            let t_40 = fma(t_14, t_37, keep(t_36));
            let f199 = balls[10];
            let t_41 = f199 * f199;
            let t_42 = clamp_to_unit(fma(t_41 - keep(fma(t_40, t_40, fma(t_38, t_38, mul_rn(t_39, t_39)))), 3.0f, 0.3f));
            let f549_1 = balls[14];
            let t_43 = f549_1 - t_18;
            let f548_1 = balls[15];
            let t_44 = f548_1 - t_23;
            let f547_1 = balls[16];
            let t_45 = f547_1 - t_19;
            let t_46 = fmax(fma(t_45, t_15, fma(t_13, t_43, mul_rn(t_26, t_44))), 0.0f);
            let t_47 = keep(t_43) - t_13 * t_46;
            let t_48 = keep(t_44) - t_26 * t_46;
            let t_49 = fma(t_14, t_46, keep(t_45));
            let f221 = balls[17];
            let t_50 = f221 * f221;
            let t_51 = clamp_to_unit(fma(t_50 - keep(fma(t_49, t_49, fma(t_47, t_47, mul_rn(t_48, t_48)))), 3.0f, 0.3f));
            let t_52 = mul_rn(mul_rn(t_33, 1.0f - t_42 * 0.8f), 1.0f - t_51 * 0.8f);
            let t_53 = clamp_to_unit(t_17 / keep(30.0f));
            let t_54 = t_53 * t_53;
            f576 = fma(t_54, 0.5f - t_52, t_52);
            f575 = fma(t_54, 0.72f - t_52, t_52);
            f574 = fma(t_54, 1.0f - keep(t_52), t_52);
            f555 = f555_1;
            f554 = f554_1;
            f553 = f553_1;
            f552 = f552_1;
            f551 = f551_1;
            f550 = f550_1;
            f549 = f549_1;
            f548 = f548_1;
            f547 = f547_1;
            f546 = t_31;
            f545 = t_41;
            f544 = t_50;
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
        var rd10 = 0x1000000u;
        var rd10_1 = 0u;
        var r27 = 0xfffffffdu;
        var f576_2: f32;
        var f575_2: f32;
        var f574_2: f32;
        loop {
            if runaway(9u) {
                break;
            }
            let t_55 = rd10 + 4u;
            let t_56 = rd10 + 0xff000004u;
            let t_57 = rd10_1 - 1u;
            let t_58 = t_56 >> 2u;
            let t_59 = t_57 + u32(t_56 < 0xff000004u) == 0u && t_58 < 21u;
            check(t_59, 1u, t_55, rd10_1 + u32(t_55 < 4u));
            let f68 = balls[select(0u, t_58, t_59)];
            let t_60 = f68 - args.param_3;
            let t_61 = rd10 + 0xff000000u;
            let t_62 = t_61 >> 2u;
            let t_63 = t_57 + u32(t_61 < 0xff000000u) == 0u && t_62 < 21u;
            check(t_63, 2u, rd10, rd10_1);
            let f69 = balls[select(0u, t_62, t_63)];
            let t_64 = rd10 + 8u;
            let t_65 = rd10 + 0xff000008u;
            let t_66 = t_65 >> 2u;
            let t_67 = t_57 + u32(t_65 < 0xff000008u) == 0u && t_66 < 21u;
            check(t_67, 3u, t_64, rd10_1 + u32(t_64 < 8u));
            let f70 = balls[select(0u, t_66, t_67)];
            let t_68 = fma(t_8, f70, fma(t_6, f69, mul_rn(t_7, t_60)));
            let t_69 = fmax(t_68, 0.0f);
            let t_70 = f69 - t_6 * t_69;
            let t_71 = keep(t_60) - t_7 * t_69;
            let t_72 = f70 - t_8 * t_69;
            let t_73 = rd10 + 12u;
            let t_74 = rd10 + 0xff00000cu;
            let t_75 = t_74 >> 2u;
            let t_76 = t_57 + u32(t_74 < 0xff00000cu) == 0u && t_75 < 21u;
            check(t_76, 4u, t_73, rd10_1 + u32(t_73 < 12u));
            let f254 = balls[select(0u, t_75, t_76)];
            let t_77 = f254 * f254 - keep(fma(t_72, t_72, fma(t_70, t_70, mul_rn(t_71, t_71))));
            if 0.0f < keep(t_77) {
                let t_78 = keep(t_68) - keep(sqrt(t_77));
                let t_79 = fma(t_6, t_78, keep(0.0f));
                let t_80 = fma(t_7, t_78, args.param_3);
                let t_81 = fma(t_8, t_78, keep(0.0f));
                let t_82 = keep(t_79) - f69;
                let t_83 = keep(t_80) - f68;
                let t_84 = keep(t_81) - f70;
                let t_85 = keep(1.0f / keep(sqrt(fma(t_84, t_84, fma(t_82, t_82, mul_rn(t_83, t_83))))));
                let t_86 = t_85 * t_82;
                let t_87 = mul_rn(t_85, t_83);
                let t_88 = t_85 * t_84;
                let t_89 = fma(t_8, t_88, fma(t_6, t_86, mul_rn(t_7, t_87))) * -2.0f;
                let t_90 = fma(t_86, t_89, t_6);
                let t_91 = fma(t_87, t_89, t_7);
                let t_92 = fma(t_88, t_89, t_8);
                let t_93 = clamp_to_unit(fma(t_88, t_15, fma(t_13, t_86, mul_rn(keep(t_11), t_87))));
                var f567: f32;
                var f566: f32;
                var f565: f32;
                if -0.001f < t_91 {
                    let t_94 = clamp_to_unit(t_91 * 3.0f);
                    f567 = fma(t_94, 0.100000024f, 0.5f);
                    f566 = fma(t_94, -0.52000004f, 0.72f);
                    f565 = fma(t_94, -0.94f, 1.0f);
                } else {
                    let t_95 = keep(t_80 / -t_91);
                    let t_96 = fma(t_90, t_95, t_79);
                    let t_97 = fma(t_92, t_95, t_81);
                    let t_98 = fma(t_95, t_95, 1.0f);
                    let t_99 = mul_rn(mul_rn(sin_approx(t_96 * 3.0f), sin_approx(t_97 * 3.0f)), 200.0f) / t_98;
                    let t_100 = keep(t_96);
                    let t_101 = f555 - t_100;
                    let t_102 = keep(fma(t_91, t_95, t_80));
                    let t_103 = f554 - t_102;
                    let t_104 = keep(t_97);
                    let t_105 = f553 - t_104;
                    let t_106 = keep(t_11);
                    let t_107 = fmax(fma(t_105, t_15, fma(t_13, t_101, mul_rn(t_106, t_103))), 0.0f);
                    let t_108 = keep(t_101) - t_13 * t_107;
                    let t_109 = keep(t_103) - t_106 * t_107;
                    let t_110 = fma(t_14, t_107, keep(t_105));
                    let t_111 = clamp_to_unit(fma(f546 - keep(fma(t_110, t_110, fma(t_108, t_108, mul_rn(t_109, t_109)))), 3.0f, 0.3f));
                    let t_112 = mul_rn(fma(clamp_to_unit(keep(t_99) + 0.5f), 0.6f, 0.08f), 1.0f - t_111 * 0.8f);
                    let t_113 = f552 - t_100;
                    let t_114 = f551 - t_102;
                    let t_115 = f550 - t_104;
                    let t_116 = fmax(fma(t_115, t_15, fma(t_13, t_113, mul_rn(t_106, t_114))), 0.0f);
                    let t_117 = keep(t_113) - t_13 * t_116;
                    let t_118 = keep(t_114) - t_106 * t_116;
                    let t_119 = fma(t_14, t_116, keep(t_115));
                    let t_120 = clamp_to_unit(fma(f545 - keep(fma(t_119, t_119, fma(t_117, t_117, mul_rn(t_118, t_118)))), 3.0f, 0.3f));
                    let t_121 = f549 - t_100;
                    let t_122 = f548 - t_102;
                    let t_123 = f547 - t_104;
                    let t_124 = fmax(fma(t_123, t_15, fma(t_13, t_121, mul_rn(t_106, t_122))), 0.0f);
                    let t_125 = keep(t_121) - t_13 * t_124;
                    let t_126 = keep(t_122) - t_106 * t_124;
                    let t_127 = fma(t_14, t_124, keep(t_123));
                    let t_128 = clamp_to_unit(fma(f544 - keep(fma(t_127, t_127, fma(t_125, t_125, mul_rn(t_126, t_126)))), 3.0f, 0.3f));
                    let t_129 = mul_rn(mul_rn(t_112, 1.0f - t_120 * 0.8f), 1.0f - t_128 * 0.8f);
                    let t_130 = clamp_to_unit(t_95 / keep(30.0f));
                    let t_131 = t_130 * t_130;
                    f567 = fma(t_131, 0.5f - t_129, t_129);
                    f566 = fma(t_131, 0.72f - t_129, t_129);
                    f565 = fma(t_131, 1.0f - keep(t_129), t_129);
                }
                let t_132 = f555 - keep(t_79);
                let t_133 = f554 - keep(t_80);
                let t_134 = f553 - keep(t_81);
                let t_135 = fma(t_134, t_92, fma(t_133, t_91, mul_rn(t_132, t_90)));
                let t_136 = fmax(t_135, 0.0f);
                let t_137 = keep(t_132) - t_90 * t_136;
                let t_138 = keep(t_133) - t_91 * t_136;
                let t_139 = keep(t_134) - t_92 * t_136;
                let t_140 = f546 - keep(fma(t_139, t_139, fma(t_137, t_137, mul_rn(t_138, t_138))));
                var f567_1: f32;
                var f566_1: f32;
                var f565_1: f32;
                if r27 == 0xfffffffdu || !(0.0f < keep(t_140)) {
                    f567_1 = f567;
                    f566_1 = f566;
                    f565_1 = f565;
                } else {
                    let t_141 = keep(t_135) - keep(sqrt(t_140));
                    let t_142 = keep(fma(t_90, t_141, t_79)) - f555;
                    let t_143 = keep(fma(t_91, t_141, t_80)) - f554;
                    let t_144 = keep(fma(t_92, t_141, t_81)) - f553;
                    let t_145 = keep(1.0f / keep(sqrt(fma(t_144, t_144, fma(t_142, t_142, mul_rn(t_143, t_143))))));
                    let t_146 = fma(t_145 * t_144, t_15, fma(t_13, t_145 * t_142, mul_rn(keep(t_11), mul_rn(t_145, t_143))));
                    let t_147 = fma(clamp_to_unit(t_146), 0.88f, 0.12f);
                    let t_148 = clamp_to_unit(t_140 * 10.0f);
                    let t_149 = keep(f565);
                    let t_150 = keep(f566);
                    let t_151 = keep(f567);
                    f567_1 = fma(t_148, f58 * t_147 - t_151, t_151);
                    f566_1 = fma(t_148, f57 * t_147 - t_150, t_150);
                    f565_1 = fma(t_148, f56 * t_147 - t_149, t_149);
                }
                let t_152 = f552 - keep(t_79);
                let t_153 = f551 - keep(t_80);
                let t_154 = f550 - keep(t_81);
                let t_155 = fma(t_154, t_92, fma(t_152, t_90, mul_rn(t_153, t_91)));
                let t_156 = fmax(t_155, 0.0f);
                let t_157 = keep(t_152) - t_90 * t_156;
                let t_158 = keep(t_153) - t_91 * t_156;
                let t_159 = keep(t_154) - t_92 * t_156;
                let t_160 = f545 - keep(fma(t_159, t_159, fma(t_157, t_157, mul_rn(t_158, t_158))));
                var f567_2: f32;
                var f566_2: f32;
                var f565_2: f32;
                if r27 == 0xfffffffeu || !(0.0f < keep(t_160)) {
                    f567_2 = f567_1;
                    f566_2 = f566_1;
                    f565_2 = f565_1;
                } else {
                    let t_161 = keep(t_155) - keep(sqrt(t_160));
                    let t_162 = keep(fma(t_90, t_161, t_79)) - f552;
                    let t_163 = keep(fma(t_91, t_161, t_80)) - f551;
                    let t_164 = keep(fma(t_92, t_161, t_81)) - f550;
                    let t_165 = keep(1.0f / keep(sqrt(fma(t_164, t_164, fma(t_162, t_162, mul_rn(t_163, t_163))))));
                    let t_166 = fma(t_165 * t_164, t_15, fma(t_13, t_165 * t_162, mul_rn(keep(t_11), mul_rn(t_165, t_163))));
                    let t_167 = fma(clamp_to_unit(t_166), 0.88f, 0.12f);
                    let t_168 = clamp_to_unit(t_160 * 10.0f);
                    let t_169 = keep(f565_1);
                    let t_170 = keep(f566_1);
                    let t_171 = keep(f567_1);
                    f567_2 = fma(t_168, f61 * t_167 - t_171, t_171);
                    f566_2 = fma(t_168, f60 * t_167 - t_170, t_170);
                    f565_2 = fma(t_168, f59 * t_167 - t_169, t_169);
                }
                let t_172 = f549 - keep(t_79);
                let t_173 = f548 - keep(t_80);
                let t_174 = f547 - keep(t_81);
                let t_175 = fma(t_174, t_92, fma(t_172, t_90, mul_rn(t_173, t_91)));
                let t_176 = fmax(t_175, 0.0f);
                let t_177 = keep(t_172) - t_90 * t_176;
                let t_178 = keep(t_173) - t_91 * t_176;
                let t_179 = keep(t_174) - t_92 * t_176;
                let t_180 = f544 - keep(fma(t_179, t_179, fma(t_177, t_177, mul_rn(t_178, t_178))));
                var f567_3: f32;
                var f566_3: f32;
                var f565_3: f32;
                if r27 == 0xffffffffu || !(0.0f < keep(t_180)) {
                    f567_3 = f567_2;
                    f566_3 = f566_2;
                    f565_3 = f565_2;
                } else {
                    let t_181 = keep(t_175) - keep(sqrt(t_180));
                    let t_182 = keep(fma(t_90, t_181, t_79)) - f549;
                    let t_183 = keep(fma(t_91, t_181, t_80)) - f548;
                    let t_184 = keep(fma(t_92, t_181, t_81)) - f547;
                    let t_185 = keep(1.0f / keep(sqrt(fma(t_184, t_184, fma(t_182, t_182, mul_rn(t_183, t_183))))));
                    let t_186 = fma(t_185 * t_184, t_15, fma(t_13, t_185 * t_182, mul_rn(keep(t_11), mul_rn(t_185, t_183))));
                    let t_187 = fma(clamp_to_unit(t_186), 0.88f, 0.12f);
                    let t_188 = clamp_to_unit(t_180 * 10.0f);
                    let t_189 = keep(f565_2);
                    let t_190 = keep(f566_2);
                    let t_191 = keep(f567_2);
                    f567_3 = fma(t_188, f64_1 * t_187 - t_191, t_191);
                    f566_3 = fma(t_188, f63 * t_187 - t_190, t_190);
                    f565_3 = fma(t_188, f62 * t_187 - t_189, t_189);
                }
                let t_192 = fma(t_93, 0.88f, 0.12f);
                let t_193 = rd10 + 24u;
                let t_194 = rd10 + 0xff000018u;
                let t_195 = t_194 >> 2u;
                let t_196 = t_57 + u32(t_194 < 0xff000018u) == 0u && t_195 < 21u;
                check(t_196, 5u, t_193, rd10_1 + u32(t_193 < 24u));
                let t_197 = mul_rn(balls[select(0u, t_195, t_196)], t_192);
                let t_198 = rd10 + 20u;
                let t_199 = rd10 + 0xff000014u;
                let t_200 = t_199 >> 2u;
                let t_201 = t_57 + u32(t_199 < 0xff000014u) == 0u && t_200 < 21u;
                check(t_201, 6u, t_198, rd10_1 + u32(t_198 < 20u));
                let t_202 = mul_rn(balls[select(0u, t_200, t_201)], t_192);
                let t_203 = rd10 + 16u;
                let t_204 = rd10 + 0xff000010u;
                let t_205 = t_204 >> 2u;
                let t_206 = t_57 + u32(t_204 < 0xff000010u) == 0u && t_205 < 21u;
                check(t_206, 7u, t_203, rd10_1 + u32(t_203 < 16u));
                let t_207 = mul_rn(balls[select(0u, t_205, t_206)], t_192);
                let t_208 = clamp_to_unit(fma(fma(t_92, t_15, fma(t_13, t_90, mul_rn(keep(t_11), t_91))), 40.0f, -39.0f));
                let t_209 = t_208 * t_208;
                let t_210 = keep(fma(keep(f565_3) - t_207, args.param_5, t_207));
                let t_211 = keep(fma(keep(f566_3) - t_202, args.param_5, t_202));
                let t_212 = keep(fma(keep(f567_3) - t_197, args.param_5, t_197));
                let t_213 = clamp_to_unit(t_77 * 25.0f);
                let t_214 = keep(f574_1);
                let t_215 = keep(f575_1);
                let t_216 = keep(f576_1);
                f576_2 = fma(t_213, keep(fma(t_209, 1.0f - t_212, t_212)) - t_216, t_216);
                f575_2 = fma(t_213, keep(fma(t_209, 1.0f - t_211, t_211)) - t_215, t_215);
                f574_2 = fma(t_213, keep(fma(t_209, 1.0f - t_210, t_210)) - t_214, t_214);
            } else {
                f576_2 = f576_1;
                f575_2 = f575_1;
                f574_2 = f574_1;
            }
            let r27_1 = r27 + 1u;
            let t_217 = rd10 + 28u;
            let t_218 = rd10_1 + u32(t_217 < 28u);
            if r27_1 == 0u {
                break;
            }
            f576_1 = f576_2;
            f575_1 = f575_2;
            f574_1 = f574_2;
            rd10 = t_217;
            rd10_1 = t_218;
            r27 = r27_1;
        }
        let r25 = r2 * args.param_1 + r1;
        let t_219 = (to_u32(keep(sqrt(f575_2)) * 255.0f) & 255u) << 8u;
        let t_220 = (to_u32(keep(sqrt(f576_2)) * 255.0f) & 255u) << 16u;
        let t_221 = (to_u32(keep(sqrt(f574_2)) * 255.0f) & 255u) + t_219 + t_220;
        let t_222 = r25 < args.image_bytes / 4u;
        check(t_222, 8u, r25, 0u);
        if t_222 { image[r25] = t_221 + 0xff000000u; }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn start_budget(budget: u32, threads: u32) {
    turns_left = min(budget, 0xfffffffeu / threads) * threads + 1u;
}

fn from_i32(x: u32) -> f32 {
    return f32(i32(x));
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) ^ opaque_zero());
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

// Counts a turn of a loop. Now and then it also looks whether the launch has faulted already.
fn runaway(site: u32) -> bool {
    turns_left--;
    if turns_left % 1024u != 0u {
        return false;
    }
    let spent = turns_left == 0u || first_fault.x != 0u || atomicLoad(&report[0]) != 0u;
    check(turns_left != 0u, site, 0u, 0u);
    turns_left = select(turns_left, 1u, spent);
    return spent;
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
}

// Cuts toward zero and clamps. NaN becomes 0.
fn to_u32(x: f32) -> u32 {
    return select(select(u32(x), 0xffffffffu, x >= 0x1p32f), 0u, bitcast<u32>(x) > 0x7f800000u);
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

var<private> turns_left: u32;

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
