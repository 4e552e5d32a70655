//! The colours, fonts and spacing of the window: calm and dark, with one warm accent.

use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use eframe::egui::{self, Color32, CornerRadius, FontFamily, FontId, Stroke, TextStyle, vec2};

/// The background round the level.
pub const VOID: Color32 = Color32::from_rgb(7, 7, 10);
/// The background of text fields and pictures.
pub const WELL: Color32 = Color32::from_rgb(15, 16, 21);
pub const PANEL: Color32 = Color32::from_rgb(26, 27, 35);
pub const RAISED: Color32 = Color32::from_rgb(34, 36, 46);
pub const CONTROL: Color32 = Color32::from_rgb(47, 49, 63);
pub const TEXT: Color32 = Color32::from_rgb(218, 219, 228);
pub const DIM: Color32 = Color32::from_rgb(142, 145, 163);
pub const ACCENT: Color32 = Color32::from_rgb(240, 170, 78);
pub const SELECTED: Color32 = Color32::from_rgb(92, 68, 40);
pub const GOOD: Color32 = Color32::from_rgb(112, 199, 130);
pub const BAD: Color32 = Color32::from_rgb(240, 106, 106);
pub const INFO: Color32 = Color32::from_rgb(110, 180, 250);

pub fn install(context: &egui::Context) {
    let fallback = InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest };
    let icons = egui::FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES)
        .tweak(egui::FontTweak { y_offset_factor: 0.14, ..Default::default() });
    context.add_font(FontInsert::new("icons", icons, vec![fallback]));
    context.set_theme(egui::Theme::Dark);
    // A text field loses focus on a press, so its text is taken before that press selects something else on the map.
    context.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    context.style_mut_of(egui::Theme::Dark, |style| {
        for (text, size) in [
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Small, 11.5),
            (TextStyle::Heading, 17.0),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.interact_size = vec2(34.0, 22.0);
        style.spacing.slider_rail_height = 5.0;
        style.spacing.combo_height = 420.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        set_colours(&mut style.visuals);
    });
}

fn set_colours(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = RAISED;
    visuals.extreme_bg_color = WELL;
    visuals.warn_fg_color = ACCENT;
    visuals.error_fg_color = BAD;
    visuals.weak_text_color = Some(DIM);
    visuals.window_stroke = Stroke::new(1.0, CONTROL);
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 214, 150));
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.55 };
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = TEXT;
    widgets.noninteractive.bg_stroke.color = CONTROL;
    widgets.inactive.fg_stroke.color = TEXT;
    let lit = Color32::from_rgb(65, 68, 87);
    for (widget, fill) in [
        (&mut widgets.inactive, CONTROL),
        (&mut widgets.hovered, lit),
        (&mut widgets.active, lit),
        (&mut widgets.open, lit),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.corner_radius = CornerRadius::same(4);
    }
}

pub fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
