//! Drives the playground as a user does, without a window.

mod code;
mod device;
mod files;
mod keeping;
mod launch;
mod results;
mod running;
mod window;
