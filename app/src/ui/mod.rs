//! The window. Each module imports only those in the rows above its own:
//!
//! 1. `repainter`, `theme`, `wording`
//! 2. `icons`
//! 3. `widgets`
//! 4. `commands`, `code`, `views`
//! 5. `tools`, `logo`
//! 6. `panels`
//! 7. `observe`
//! 8. `playground`
//! 9. `desktop`

mod code;
mod commands;
#[cfg(not(target_arch = "wasm32"))]
pub mod desktop;
mod icons;
mod logo;
mod observe;
mod panels;
pub mod playground;
pub mod repainter;
mod theme;
mod tools;
mod views;
mod widgets;
mod wording;
