//! The macros that nvcc has only once a header is included.
//!
//! Kernels are often pasted without their `#include` lines, so code may use these all the same, with
//! a warning. `#if` and `#ifdef` see what nvcc would.

pub const STDINT: &str = "cstdint";

/// Each header's name, and its macros.
pub const HEADERS: [(&str, &str); 4] = [
    (STDINT, include_str!("optional/cstdint.h")),
    ("cinttypes", include_str!("optional/cinttypes.h")),
    ("cfloat", include_str!("optional/cfloat.h")),
    ("cuda.h", include_str!("optional/cuda.h")),
];

/// Which of those a built-in header brings, with GCC 12's library.
pub fn brought_by(header: &str) -> &'static [&'static str] {
    match header {
        "cfloat" | "float.h" => &["cfloat"],
        "cinttypes" | "inttypes.h" => &["cinttypes", STDINT],
        "cuda.h" => &["cuda.h", STDINT],
        "bits/stdc++.h" => &["cfloat", "cinttypes", STDINT],
        "cstdint" | "stdint.h" | "chrono" | "fstream" | "iomanip" | "iostream" | "memory"
        | "random" | "sstream" | "stdexcept" | "string" | "cuda_pipeline.h" | "windows.h" => {
            &[STDINT]
        }
        _ if header.starts_with("cooperative_groups") => &[STDINT],
        _ => &[],
    }
}

/// What a header that is not built in is taken to bring.
pub const BROUGHT_BY_OTHERS: &[&str] = &[STDINT];
