//! Drives the playground as a user does, without a window.

mod code;
mod cuda;
mod device;
mod exercises;
mod files;
mod handouts;
mod launch;
mod lost_work;
mod outside_files;
mod released;
mod reports;
mod results;
mod running;
mod saving;
mod session;
mod tools;
mod window;
mod wire;
