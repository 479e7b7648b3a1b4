//! The ptxplay playground: one egui application for the desktop and the web.
//!
//! It only draws. A `ptxplay_session` workspace holds the open work, a session compiles and runs
//! it, and a [`Host`] supplies storage and files.
//!
//! Hand a [`Playground`] to eframe, or draw it in any `egui::Ui`:
//!
//! ```
//! use ptxplay::host::{File, Reply};
//! use ptxplay::{Host, Playground};
//!
//! /// Opens one link, and keeps nothing.
//! struct Kiosk(Option<String>);
//!
//! impl Host for Kiosk {
//!     fn take_fragment(&mut self) -> Option<String> { self.0.take() }
//!     fn keys(&self) -> Vec<String> { Vec::new() }
//!     fn read(&self, _: &str) -> Option<String> { None }
//!     fn write(&mut self, _: &str, _: &str) -> Result<(), String> { Err("no store".into()) }
//!     fn remove(&mut self, _: &str) {}
//!     fn save_file(&mut self, _: &str, _: Vec<u8>, reply: Reply<Result<bool, String>>) { reply(Ok(false)) }
//!     fn pick_file(&mut self, _: &[&str], _: Reply<Result<File, String>>) {}
//! }
//!
//! let ctx = egui::Context::default();
//! let mut playground = Playground::new(&ctx, Box::new(Kiosk(Some("gallery=saxpy".into()))));
//! let state = |playground: &Playground| playground.observe().parse::<serde_json::Value>().unwrap();
//! while state(&playground)["step"] != 1 {
//!     ctx.run_ui(Default::default(), |ui| playground.show(ui)).textures_delta.clear();
//! #   std::thread::sleep(std::time::Duration::from_millis(20));
//! #   assert!(state(&playground)["error"].is_null() && state(&playground)["dialog"].is_null());
//! }
//! assert_eq!(state(&playground)["entry"], "saxpy");
//! ```

#[cfg(not(target_arch = "wasm32"))]
mod save;
mod ui;

pub use ptxplay_session::host::{self, Host};
#[cfg(not(target_arch = "wasm32"))]
pub use ui::desktop::open_window;
pub use ui::playground::Playground;
pub use ui::repainter::Repainter;
