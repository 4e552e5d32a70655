//! The row for a generator's input: its room graph, or its example.

use eframe::egui::{self, Color32, Ui, Vec2, vec2};
use lucide_icons::Icon;

use crate::editor::controls::command_button;
use crate::editor::model::{Command, Context, Pane};
use crate::editor::panels::layout::{allocate_square, detail};
use crate::editor::ui::{theme, widgets};
use crate::grid::{Cell, Size};
use crate::project::{Recipe, Sample, Swatch};

const PICTURE_SIDE: f32 = 48.0;
/// A larger example is sampled every few cells for its picture.
const MOST_CELLS_SHOWN: i32 = 48;

pub fn input_row(ui: &mut Ui, cx: &Context, recipe: &Recipe) {
    if let Some(graph) = &recipe.graph {
        widgets::row(ui, "Graph", "The level has exactly these rooms and links", |ui| {
            if widgets::labelled_button(ui, Icon::Workflow, &format!("Edit {} rooms", graph.rooms.len()))
                .clicked()
            {
                cx.emit(Command::Pane(Pane::RoomGraph));
            }
        });
    }
    if let Some(sample) = &recipe.example {
        widgets::row(
            ui,
            "Example",
            "Generate makes more of this. Regenerate selection fills only the selection",
            |ui| {
                picture(ui, cx, sample);
                ui.label(detail(sample.size.to_string()));
                command_button(ui, cx, Command::UseAsExample);
            },
        );
    }
}

fn picture(ui: &mut Ui, cx: &Context, sample: &Sample) {
    let well = allocate_square(ui, PICTURE_SIDE);
    ui.painter().rect_filled(well, 2, theme::VOID);
    let longer_side = sample.size.width.max(sample.size.height);
    let step = (longer_side - 1) / MOST_CELLS_SHOWN + 1;
    let scale = PICTURE_SIDE / longer_side as f32;
    let corner = well.center() - vec2(sample.size.width as f32, sample.size.height as f32) * scale / 2.0;
    let colours: Vec<_> = sample.swatches.iter().map(|swatch| colour_of(cx, swatch)).collect();
    let mut mesh = egui::Mesh::default();
    for shown in Size::new(sample.size.width / step, sample.size.height / step).rect().cells() {
        let cell = Cell::new(shown.x * step, shown.y * step);
        let square = egui::Rect::from_min_size(
            corner + vec2(cell.x as f32, cell.y as f32) * scale,
            Vec2::splat(scale * step as f32),
        );
        mesh.add_colored_rect(square, colours[usize::from(sample.at(cell))]);
    }
    ui.painter().add(mesh);
}

/// A terrain has its own colour. Tiles get shades that only tell them apart.
fn colour_of(cx: &Context, swatch: &Swatch) -> Color32 {
    if let Some(terrain) = swatch.terrains.last().and_then(|name| cx.rules().terrain_named(name)) {
        let [red, green, blue] = terrain.color;
        return Color32::from_rgb(red, green, blue);
    }
    swatch.tiles.last().map_or(Color32::TRANSPARENT, |(_, tile)| {
        Color32::from_gray(70 + ((tile.at().x * 37 + tile.at().y * 61) % 160) as u8)
    })
}
