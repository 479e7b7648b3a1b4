//! The parts of PTX that are known and not run.

/// Each feature, with the instruction names and suffixes that belong to it.
#[rustfmt::skip]
pub(crate) const OUT_OF_SCOPE: &[(&str, &[&str])] = &[
    ("surfaces", &["suld", "sust", "sured", "suq"]),
    ("thread block clusters", &["cluster", "shared::cluster", "mapa", "getctarank", "clusterlaunchcontrol"]),
    ("asynchronous tensor instructions", &["wgmma", "tcgen05", "tensormap", "tensormap::generic", "bulk"]),
    ("`mbarrier` objects", &["mbarrier", "mbarrier_init"]),
    ("addresses that span several GPUs", &["multimem"]),
    ("textures other than plain 1-D and 2-D ones", &["tld4", "3d", "a1d", "a2d", "cube", "acube", "2dms", "a2dms", "level", "grad", "istypep"]),
    ("stack frames sized at run time", &["alloca", "stacksave", "stackrestore"]),
    ("sparse matrices", &["sp", "sp::ordered_metadata"]),
    ("products of matrices of 8-bit and smaller floats", &["e4m3", "e5m2", "e3m2", "e2m3", "e2m1"]),
    ("128-bit registers", &["b128"]),
    ("breakpoints in PTX", &["brkpt"]),
];

/// The feature that keeps an instruction such as `wgmma.fence.sync` from running.
pub(crate) fn out_of_scope(mnemonic: &str) -> Option<&'static str> {
    mnemonic.split('.').find_map(|word| {
        OUT_OF_SCOPE.iter().find(|(_, words)| words.contains(&word)).map(|&(feature, _)| feature)
    })
}
