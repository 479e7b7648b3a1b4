//! Every colour and text size.

use egui::style::{HandleShape, ScrollStyle, WidgetVisuals};
use egui::{Color32, CornerRadius, FontFamily, FontId, Margin, Shadow, Stroke, TextStyle, Theme};

pub struct Palette {
    /// Behind the cards.
    pub backdrop: Color32,
    pub card: Color32,
    /// Text fields, and the ground of pictures.
    pub well: Color32,
    pub control: Color32,
    pub control_hovered: Color32,
    pub border: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub success: Color32,
    /// Lines of a plot, and the bands that tie lines of code together.
    pub series: [Color32; 6],
    pub keyword: Color32,
    pub type_name: Color32,
    pub function: Color32,
    pub builtin: Color32,
    pub number: Color32,
    pub string: Color32,
    pub comment: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Palette = Palette {
    backdrop: rgb(0x0d1017),
    card: rgb(0x171b24),
    well: rgb(0x10131b),
    control: rgb(0x262c39),
    control_hovered: rgb(0x333b4c),
    border: rgb(0x2a3140),
    text: rgb(0xd9dee8),
    strong: rgb(0xffffff),
    weak: rgb(0x939db0),
    accent: rgb(0x6cb2ff),
    on_accent: rgb(0x04101f),
    error: rgb(0xff8585),
    warning: rgb(0xf2c261),
    success: rgb(0x6fd99a),
    series: [
        rgb(0x6cb2ff),
        rgb(0xffa857),
        rgb(0x5fd6a4),
        rgb(0xe58ae0),
        rgb(0xe8d55e),
        rgb(0x9f94ff),
    ],
    keyword: rgb(0xcfa0ff),
    type_name: rgb(0x62d4c8),
    function: rgb(0x82bdff),
    builtin: rgb(0xff9db1),
    number: rgb(0xffb876),
    string: rgb(0xa8dc85),
    comment: rgb(0x8591a5),
};

const LIGHT: Palette = Palette {
    backdrop: rgb(0xe9ecf2),
    card: rgb(0xffffff),
    well: rgb(0xf5f7fa),
    control: rgb(0xe6eaf1),
    control_hovered: rgb(0xd6dce7),
    border: rgb(0xd3d9e3),
    text: rgb(0x141923),
    strong: rgb(0x000000),
    weak: rgb(0x505a6c),
    accent: rgb(0x0b5fd0),
    on_accent: rgb(0xffffff),
    error: rgb(0xc01c28),
    warning: rgb(0x8f5700),
    success: rgb(0x0f7438),
    series: [
        rgb(0x1a6fe0),
        rgb(0xe06c00),
        rgb(0x0c9563),
        rgb(0xbf3fb4),
        rgb(0xb09400),
        rgb(0x6650e0),
    ],
    keyword: rgb(0x7a2fc4),
    type_name: rgb(0x00736c),
    function: rgb(0x0b55bd),
    builtin: rgb(0xb81d56),
    number: rgb(0xa64b00),
    string: rgb(0x2c7312),
    comment: rgb(0x626d7f),
};

impl Palette {
    pub fn of(ui: &egui::Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    pub fn series(&self, index: usize) -> Color32 {
        self.series[index % self.series.len()]
    }

    /// A card's colour with this share of `color` mixed in.
    pub fn tint(&self, color: Color32, share: f32) -> Color32 {
        self.card.lerp_to_gamma(color, share)
    }
}

pub const RADIUS: CornerRadius = CornerRadius::same(5);
pub const CARD_RADIUS: CornerRadius = CornerRadius::same(8);
/// Between cards.
pub const GAP: f32 = 6.0;

pub fn install(ctx: &egui::Context) {
    // The proportional font has no arrows or mathematical signs; the monospace one does.
    let mut fonts = egui::FontDefinitions::default();
    let monospace = fonts.families.get(&FontFamily::Monospace).cloned().unwrap_or_default();
    fonts.families.entry(FontFamily::Proportional).or_default().extend(monospace.first().cloned());
    ctx.set_fonts(fonts);
    ctx.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
    // Zoom is a command of ours, so that it is remembered.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
}

fn apply(style: &mut egui::Style, palette: &Palette) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(12.5)),
        (TextStyle::Body, FontId::proportional(14.5)),
        (TextStyle::Button, FontId::proportional(14.5)),
        (TextStyle::Heading, FontId::proportional(20.0)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = egui::vec2(6.0, 6.0);
    spacing.button_padding = egui::vec2(8.0, 3.0);
    spacing.interact_size = egui::vec2(28.0, 24.0);
    spacing.window_margin = Margin::same(16);
    spacing.menu_margin = Margin::same(8);
    spacing.slider_rail_height = 4.0;
    spacing.tooltip_width = 360.0;
    spacing.combo_height = 360.0;
    spacing.scroll = ScrollStyle {
        floating_width: 4.0,
        dormant_handle_opacity: 0.25,
        ..ScrollStyle::floating()
    };

    spacing.scroll.fade.strength = 0.0;

    let visuals = &mut style.visuals;
    let widget = |fill, text, outline| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, outline),
        corner_radius: RADIUS,
        fg_stroke: Stroke::new(1.4, text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = widget(palette.card, palette.text, palette.border);
    visuals.widgets.inactive = widget(palette.control, palette.text, palette.border);
    visuals.widgets.hovered = widget(palette.control_hovered, palette.strong, palette.border);
    visuals.widgets.active = widget(palette.control_hovered, palette.strong, palette.accent);
    visuals.widgets.open = visuals.widgets.hovered;
    visuals.selection.bg_fill = palette.tint(palette.accent, 0.3);
    visuals.selection.stroke = Stroke::new(1.0, palette.strong);
    // The light theme's own curve leaves this thin font too faint for a projector.
    visuals.text_options = egui::Visuals::dark().text_options;
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.error;
    visuals.panel_fill = palette.backdrop;
    visuals.window_fill = palette.card;
    visuals.extreme_bg_color = palette.well;
    visuals.faint_bg_color = palette.well;
    visuals.window_stroke = Stroke::new(1.0, palette.border);
    visuals.window_corner_radius = CARD_RADIUS;
    visuals.menu_corner_radius = CARD_RADIUS;
    visuals.popup_shadow =
        Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(60) };
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    // A blinking caret would repaint an idle window.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(2.0, palette.accent);
}
