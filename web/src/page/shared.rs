//! The playground, which eframe shares with the page's listeners.

use std::cell::RefCell;
use std::rc::Rc;

use eframe::egui;
use ptxplay::Playground;

#[derive(Clone)]
pub struct SharedPlayground(pub Rc<RefCell<Playground>>);

impl SharedPlayground {
    pub fn new(playground: Playground) -> Self {
        Self(Rc::new(RefCell::new(playground)))
    }
}

impl eframe::App for SharedPlayground {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.0.borrow_mut().ui(ui, frame);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.0.borrow().clear_color(visuals)
    }

    fn output_hook(&mut self, ctx: &egui::Context, output: &mut egui::FullOutput) {
        self.0.borrow_mut().output_hook(ctx, output);
    }
}
