//! What the keyboard and clipboard do to an editor.

use egui::{Event, ImeEvent, Key, Modifiers};

use super::editor::{Editor, Motion};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    None,
    Moved,
    Edited,
}

/// Applies this frame's events. `page` is the number of rows in view.
pub fn handle(ui: &egui::Ui, editor: &mut Editor, editable: bool, page: isize) -> Effect {
    let events = ui.input(|input| input.events.clone());
    let effects = events.iter().map(|event| {
        if matches!(event, Event::Copy | Event::Cut) && !editor.selected().is_empty() {
            ui.ctx().copy_text(editor.selected().to_owned());
        }
        match event {
            Event::Key { key: Key::A, pressed: true, modifiers, .. } if modifiers.command => {
                editor.select(0..editor.text().as_str().len());
                Effect::None
            }
            &Event::Key { key, pressed: true, modifiers, .. }
                if let Some(motion) = motion(key, modifiers, page) =>
            {
                editor.travel(motion, modifiers.shift);
                Effect::Moved
            }
            _ if editable => {
                let before = editor.revision();
                edit(editor, event);
                if editor.revision() == before { Effect::None } else { Effect::Edited }
            }
            _ => Effect::None,
        }
    });
    effects.max().unwrap_or(Effect::None)
}

fn motion(key: Key, modifiers: Modifiers, page: isize) -> Option<Motion> {
    let by_word = modifiers.ctrl || modifiers.alt;
    Some(match key {
        Key::ArrowLeft if modifiers.mac_cmd => Motion::LineStart,
        Key::ArrowRight if modifiers.mac_cmd => Motion::LineEnd,
        Key::ArrowLeft if by_word => Motion::WordLeft,
        Key::ArrowRight if by_word => Motion::WordRight,
        Key::ArrowLeft => Motion::Left,
        Key::ArrowRight => Motion::Right,
        Key::ArrowUp | Key::Home if modifiers.command => Motion::Start,
        Key::ArrowDown | Key::End if modifiers.command => Motion::End,
        Key::ArrowUp => Motion::Rows(-1),
        Key::ArrowDown => Motion::Rows(1),
        Key::PageUp => Motion::Rows(-page),
        Key::PageDown => Motion::Rows(page),
        Key::Home => Motion::LineStart,
        Key::End => Motion::LineEnd,
        _ => return None,
    })
}

fn edit(editor: &mut Editor, event: &Event) {
    match event {
        Event::Text(text) | Event::Ime(ImeEvent::Commit(text)) => editor.type_text(text),
        &Event::Ime(ImeEvent::DeleteSurrounding { before_chars, after_chars }) => {
            editor.delete_surrounding(before_chars, after_chars);
        }
        Event::Paste(text) => editor.insert(text),
        Event::Cut => editor.insert(""),
        Event::Key { key, pressed: true, modifiers, .. } => {
            let by_word = modifiers.ctrl || modifiers.alt;
            match key {
                Key::Enter => editor.break_line(),
                Key::Tab if modifiers.shift => editor.outdent(),
                Key::Tab => editor.tab(),
                Key::Slash if modifiers.command => editor.toggle_comment(),
                Key::Backspace if by_word => editor.delete(Motion::WordLeft),
                Key::Backspace => editor.backspace(),
                Key::Delete if by_word => editor.delete(Motion::WordRight),
                Key::Delete => editor.delete(Motion::Right),
                Key::Z if modifiers.command && modifiers.shift => editor.redo(),
                Key::Z if modifiers.command => editor.undo(),
                Key::Y if modifiers.command => editor.redo(),
                _ => {}
            }
        }
        _ => {}
    }
}
