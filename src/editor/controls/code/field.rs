//! The field in which a script is typed, with colours, line numbers and a mark on the line that failed.

use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{
    Align2, FontId, Frame, Galley, Margin, Pos2, Rect, ScrollArea, Shape, TextBuffer, TextEdit, Ui, pos2,
};

use super::highlight::pieces;
use crate::editor::ui::theme;

pub const FONT: FontId = FontId::monospace(12.5);
const GUTTER_WIDTH: i8 = 44;
const NUMBER_GAP: f32 = 10.0;

/// A line that failed. It counts from 1.
#[derive(Clone, Copy)]
pub struct Mark {
    pub line: usize,
    pub scrolls_into_view: bool,
}

pub fn show(ui: &mut Ui, name: &str, hint: &str, text: &mut String, mark: Option<Mark>) {
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 4, theme::WELL);
    ScrollArea::both().id_salt("script").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        let mark_shape = ui.painter().add(Shape::Noop);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| coloured(ui, text.as_str());
        let margin = Margin { left: GUTTER_WIDTH, ..Margin::same(4) };
        let field = TextEdit::multiline(text)
            .code_editor()
            .font(FONT)
            .hint_text(hint)
            .frame(Frame::new().inner_margin(margin))
            .desired_width(f32::INFINITY)
            .desired_rows(1)
            .min_size(ui.available_size())
            .layouter(&mut layouter);
        let shown = field.show(ui);
        shown.response.response.accessible_name(name);
        paint_line_numbers(ui, &shown.galley, shown.galley_pos, mark);

        if let Some(mark) = mark
            && let Some(row) = shown.galley.rows.get(mark.line - 1)
        {
            let rows = row.rect().translate(shown.galley_pos.to_vec2()).y_range();
            let band = Rect::from_x_y_ranges(ui.clip_rect().x_range(), rows);
            ui.painter().set(mark_shape, Shape::rect_filled(band, 0, theme::BAD.gamma_multiply(0.25)));
            if mark.scrolls_into_view {
                ui.scroll_to_rect(band, None);
            }
        }
    });
}

/// Lines are not wrapped, so each row is one line.
fn coloured(ui: &Ui, text: &str) -> Arc<Galley> {
    let mut job = LayoutJob::default();
    // An empty text needs a font too, for the height of its cursor.
    job.append("", 0.0, TextFormat::simple(FONT, theme::TEXT));
    for (piece, colour) in pieces(text) {
        job.append(piece, 0.0, TextFormat::simple(FONT, colour));
    }
    ui.fonts_mut(|fonts| fonts.layout_job(job))
}

fn paint_line_numbers(ui: &Ui, galley: &Galley, corner: Pos2, mark: Option<Mark>) {
    for (row, line) in galley.rows.iter().zip(1..) {
        let rect = row.rect().translate(corner.to_vec2());
        if ui.clip_rect().y_range().intersects(rect.y_range()) {
            let colour = if mark.is_some_and(|mark| mark.line == line) { theme::BAD } else { theme::DIM };
            ui.painter().text(pos2(corner.x - NUMBER_GAP, rect.top()), Align2::RIGHT_TOP, line, FONT, colour);
        }
    }
}
