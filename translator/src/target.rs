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
    /// Whether a browser compiles the shader. Browsers demand `enable subgroups;`, which naga
    /// rejects.
    pub browser: bool,
    pub f16: bool,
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
            browser: false,
            f16: false,
            f64: false,
            i64: false,
            f32_atomics: false,
            i64_atomics: false,
            floats: Floats::default(),
            cuts_loops: false,
        }
    }
}

/// What a probe found of the device's arithmetic. Where it falls short, integers stand in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Floats {
    /// Whether f32 add, subtract and multiply round to nearest even, and NaN and infinity behave.
    pub ieee: bool,
    /// Whether `fma` rounds once.
    pub fused_fma: bool,
}

impl Default for Floats {
    fn default() -> Self {
        Self { ieee: true, fused_fma: true }
    }
}
