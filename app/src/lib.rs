//! A playground that runs CUDA kernels without NVIDIA hardware.
