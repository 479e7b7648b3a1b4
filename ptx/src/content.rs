//! Tells what a text is, so that one that is not PTX gets a useful answer.

use ptxplay_source::{Diagnostic, Span};

use crate::paste;

/// What a file or a pasted text holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// Read by [`crate::parse`].
    Ptx,
    /// The output of `ptxas -v` or `cuobjdump -res-usage`. Read by [`crate::report::read`].
    Report,
    /// NVIDIA machine code as text. [`crate::report::read`] reads its headers.
    Sass,
    /// AMD machine code as text.
    Amd,
    /// A cubin, a fatbin or a compiled program.
    Binary,
    Utf16,
    Cuda,
    LlvmIr,
    Unknown,
}

/// Any one of these phrases marks its kind. Earlier rows win.
#[rustfmt::skip]
const SIGNS: &[(Content, &[&str])] = &[
    (Content::Report, &["ptxas info", "ptxas\u{a0}info", "nvlink info", "ptxas : info", "Resource usage:", "Compiling entry function"]),
    (Content::Sass, &["SHI_REGISTERS", "STO_CUDA_ENTRY", "EF_CUDA_", "code for sm_", "c[0x0][0x", " EXIT ;", " EXIT;"]),
    (Content::Amd, &["s_endpgm", "s_load_dword", "s_load_b32", "s_waitcnt", ".amdgcn_target", ".amdhsa_kernel"]),
    (Content::LlvmIr, &["target triple = ", "@llvm.nvvm."]),
    (Content::Cuda, &["__global__", "__device__", "#include <", "threadIdx."]),
];

/// Unlike a line of CUDA that uses a member called `entry`.
fn declares_entry(line: &str) -> bool {
    line.split_whitespace().any(|word| word == ".entry")
}

impl Content {
    /// What `text` holds. Bytes that are not UTF-8 may have been replaced in it.
    pub fn of(text: &str) -> Self {
        let head = &text[..text.floor_char_boundary(4096)];
        let magic = ["\x7fELF", "P\u{fffd}U\u{fffd}", "MZ\u{fffd}", "!<arch>"];
        let nuls = head.trim_end_matches('\0').matches('\0').count();
        if magic.iter().any(|magic| head.starts_with(magic)) {
            return Self::Binary;
        }
        if nuls > head.len() / 3 {
            let doubled = head.trim_end_matches('\0').contains("\0\0");
            return if doubled { Self::Binary } else { Self::Utf16 };
        }
        if paste::find_version(text).is_some() {
            return Self::Ptx;
        }
        let marked = SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| text.contains(sign)));
        match marked {
            // PTX that lacks its header may quote its source in comments.
            Some((Self::Cuda, _)) if text.lines().any(declares_entry) => Self::Unknown,
            None if text.contains(".entry") => Self::Unknown,
            Some(&(content, _)) => content,
            None if nuls > 0 => Self::Binary,
            None => Self::Unknown,
        }
    }

    /// Why `text`, which holds this, cannot be read as PTX; `None` if it is PTX.
    pub(crate) fn objection(self, text: &str) -> Option<Diagnostic> {
        const COMPILE: &str = "get PTX from the CUDA source with `nvcc -ptx kernel.cu`, \
                               or from a program with `cuobjdump -ptx program`";
        let (message, help) = match self {
            Self::Ptx => return None,
            Self::Report => {
                ("this is a `ptxas` resource report, not PTX: it holds no code to run", COMPILE)
            }
            Self::Sass => (
                "this is a SASS listing (NVIDIA machine code), not PTX, and cannot be run",
                COMPILE,
            ),
            Self::Amd => {
                ("this is a listing of AMD GPU machine code, not PTX, and cannot be run", COMPILE)
            }
            Self::Binary => {
                ("this is a binary file, such as a cubin or a compiled program, not PTX", COMPILE)
            }
            Self::Utf16 => ("this text is saved as UTF-16", "save it as UTF-8"),
            Self::Cuda => ("this is CUDA source, not PTX", "compile it with `nvcc -ptx kernel.cu`"),
            Self::LlvmIr => {
                ("this is LLVM IR, not PTX", "compile it with `llc -march=nvptx64 kernel.ll`")
            }
            Self::Unknown if text.trim().is_empty() => ("this is empty", COMPILE),
            Self::Unknown if text.contains(".entry") => (
                "this PTX has no `.version` line",
                "begin it with the lines `.version 8.0`, `.target sm_75` and `.address_size 64`; \
                 in Compiler Explorer, turn off the filters and demangling",
            ),
            Self::Unknown => ("this is not PTX: it has no `.version` line", COMPILE),
        };
        Some(Diagnostic::error(Span::default(), message).with_help(help))
    }
}
