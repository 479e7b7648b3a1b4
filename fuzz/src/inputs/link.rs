//! The target that opens share links, in a playground that has no screen.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use base64::Engine as _;
use ptxplay::host::{File, Reply};
use ptxplay::{Host, Playground};
use ptxplay_launch::LaunchFile;
use serde_json::{Value, json};

use super::mutate::mutate;
use super::{Input, data};
use crate::random::Random;

/// The fragment of a link to the launch file `input`, at times damaged in its outer layers too.
pub fn pack(input: &Input, random: &mut Random) -> Input {
    let (mut launch, mut view) = (input.text(), None);
    if let Ok(mut file) = LaunchFile::parse("launch.toml", &launch) {
        file.expect = Default::default();
        if data::is_costly(&file) {
            file.buffers.iter_mut().flat_map(|it| &mut it.shape).for_each(|size| *size %= 61);
        }
        view = file.views.get(random.index(file.views.len() + 1)).cloned();
        launch = file.self_contained(&input.neighbours()).unwrap_or(file).to_toml().unwrap();
    }
    let mut damage = |times, bytes: Vec<u8>| match random.one_in(times) {
        true => mutate(&bytes, &bytes, times < 4, random),
        false => bytes,
    };
    let settings = json!({ "engine": "sim", "baseline": true, "loop_budget": 1000 });
    let record = json!({
        "version": 1, "name": "Sent", "entry": "saxpy", "launch": "$", "settings": settings, "view": view,
    });
    let record = damage(3, record.to_string().into());
    let record = damage(8, record);
    let record = String::from_utf8_lossy(&record).replacen("\"$\"", &json!(launch).to_string(), 1);
    let packed = damage(16, miniz_oxide::deflate::compress_to_vec_zlib(record.as_bytes(), 1));
    let fragment =
        format!("v1={}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed));
    Input { path: input.path.with_extension("txt"), bytes: damage(16, fragment.into()) }
}

/// Stores nothing, and has no files.
struct Address(Rc<Cell<Option<String>>>);

impl Host for Address {
    fn keys(&self) -> Vec<String> {
        Vec::new()
    }

    fn read(&self, _: &str) -> Option<String> {
        None
    }

    fn write(&mut self, _: &str, _: &str) -> Result<(), String> {
        Ok(())
    }

    fn remove(&mut self, _: &str) {}

    fn take_fragment(&mut self) -> Option<String> {
        self.0.take()
    }

    fn save_file(&mut self, name: &str, _: Vec<u8>, _: Reply<Result<bool, String>>) {
        panic!("a link saved {name}");
    }

    fn pick_file(&mut self, _: &[&str], _: Reply<Result<File, String>>) {
        panic!("a link asked for a file");
    }

    fn fetch(&mut self, path: &str, reply: Reply<Result<Vec<u8>, String>>) {
        assert!(path.starts_with("gallery/"), "a link fetched {path}");
        reply(Err("there is no site".to_owned()));
    }
}

pub struct Window {
    ctx: egui::Context,
    playground: Playground,
    fragment: Rc<Cell<Option<String>>>,
}

impl Window {
    pub fn new() -> Self {
        let (ctx, fragment) = (egui::Context::default(), Rc::new(Cell::new(None)));
        let playground = Playground::new(&ctx, Box::new(Address(fragment.clone())));
        Self { ctx, playground, fragment }
    }

    pub fn open(&mut self, fragment: String) -> bool {
        self.fragment.set(Some(fragment));
        let mut state = self.frame(Vec::new());
        if !state["dialog"].is_null() {
            let escape = egui::Event::Key {
                key: egui::Key::Escape,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers: egui::Modifiers::NONE,
            };
            self.frame(Vec::new());
            self.frame(vec![escape]);
            return false;
        }
        while state["busy"] == true {
            std::thread::sleep(Duration::from_millis(20));
            state = self.frame(Vec::new());
        }
        assert!(state["step"] == 0 || state["name"] != "Sent", "a link ran without a click");
        state["error"].is_null()
    }

    fn frame(&mut self, events: Vec<egui::Event>) -> Value {
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1200.0, 700.0));
        let input = egui::RawInput { screen_rect: Some(screen), events, ..Default::default() };
        let mut output = self.ctx.run_ui(input, |ui| self.playground.show(ui));
        output.textures_delta.clear();
        serde_json::from_str(&self.playground.observe()).expect("the state is JSON")
    }
}
