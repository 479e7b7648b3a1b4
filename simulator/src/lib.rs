//! Runs PTX on the CPU as NVIDIA hardware does.
