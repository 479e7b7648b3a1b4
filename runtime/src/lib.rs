//! Launch files, buffers, and the engines that run PTX.
