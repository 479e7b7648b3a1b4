//! The device that a shader is written for.

/// A device's limits, features and behaviour. The default is the weakest that WebGPU allows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Target {
    /// The lesser of the limits on a workgroup's invocations and on its size in x.
    pub max_invocations: u32,
    pub max_workgroup_bytes: u32,
    pub max_storage_buffers: u32,
    /// Whether it has subgroup operations, on subgroups of 32 lanes in order.
    pub warp_subgroups: bool,
    /// Whether the driver may give a shader subgroups of another size.
    pub subgroups_vary: bool,
    /// Whether `workgroupUniformLoad` takes an atomic. In naga 28 and earlier it does not.
    pub uniform_atomic_loads: bool,
    /// Whether a browser compiles the shader. Browsers demand `enable subgroups;`, which naga
    /// rejects.
    pub browser: bool,
    /// Whether reading past the end of a storage buffer is harmless, as WebGPU promises.
    pub robust_buffers: bool,
    pub f64: bool,
    pub i64: bool,
    pub f32_atomics: bool,
    pub i64_atomics: bool,
    pub floats: Floats,
    /// Whether the driver silently ends long loops.
    pub cuts_loops: bool,
}

impl Default for Target {
    fn default() -> Self {
        Self {
            max_invocations: 256,
            max_workgroup_bytes: 16 << 10,
            max_storage_buffers: 8,
            warp_subgroups: false,
            subgroups_vary: false,
            uniform_atomic_loads: false,
            browser: false,
            robust_buffers: true,
            f64: false,
            i64: false,
            f32_atomics: false,
            i64_atomics: false,
            floats: Floats::default(),
            cuts_loops: false,
        }
    }
}

/// What a probe found of the device's arithmetic. Where it falls short, the library stands in.
///
/// The default is for a device that cannot be probed: it trusts f32 sums and products, and the
/// accuracy that WGSL promises of quotients.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Floats {
    /// Whether f32 add, subtract and multiply round to nearest even, and NaN and infinity behave.
    /// Without this, no other field is trusted.
    pub ieee: bool,
    /// Whether they flush subnormals, as `.ftz` asks.
    pub flushes: bool,
    /// Whether they were seen to give a NaN other bits than NVIDIA's.
    pub other_nans: bool,
    /// Whether `fma` rounds once.
    pub fused_fma: bool,
    /// Whether every comparison with a NaN is false, however its result is used.
    pub ordered_comparisons: bool,
    /// Whether `min` and `max` prefer a number to a NaN, and put -0 below +0.
    pub extremes: bool,
    /// Whether integers become f32 by rounding to nearest even, and `round`, `floor`, `ceil` and
    /// `trunc` keep signed zeros, infinities and NaN.
    pub conversions: bool,
    /// Whether f32 division and square root are within 3 ulp, and zeros, infinity and NaN behave.
    pub close_division: bool,
    /// Whether they are correctly rounded, too.
    pub rounded_division: bool,
    /// Whether `unpack2x16float` is exact, for subnormals too.
    pub half_widening: bool,
    /// Whether `pack2x16float` rounds to nearest even, to subnormals and infinity too.
    pub half_rounding: bool,
    /// Whether `exp2` is within the bounds of `ex2.approx`.
    pub close_exp2: bool,
    /// Whether `log2` is within the bounds of `lg2.approx`.
    pub close_log2: bool,
    /// Whether `inverseSqrt` is within the bounds of `rsqrt.approx`.
    pub close_inverse_sqrt: bool,
    /// Whether `sin` and `cos` are within the bounds of `sin.approx` and `cos.approx`.
    pub close_sines: bool,
    /// Whether f64 add, multiply and `fma` are as IEEE 754 says, for subnormals too.
    pub ieee_f64: bool,
    /// Whether f64 division and square root are, too.
    pub rounded_f64_division: bool,
}

impl Default for Floats {
    fn default() -> Self {
        Self { ieee: true, close_division: true, ..Self::NONE }
    }
}

impl Floats {
    /// A device of which nothing is trusted beyond what WGSL guarantees.
    pub const NONE: Self = Self {
        ieee: false,
        flushes: false,
        other_nans: false,
        fused_fma: false,
        ordered_comparisons: false,
        extremes: false,
        conversions: false,
        close_division: false,
        rounded_division: false,
        half_widening: false,
        half_rounding: false,
        close_exp2: false,
        close_log2: false,
        close_inverse_sqrt: false,
        close_sines: false,
        ieee_f64: false,
        rounded_f64_division: false,
    };
}
