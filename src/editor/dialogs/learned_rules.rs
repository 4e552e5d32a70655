//! Learning rules from hand-painted tiles, and showing what was learned before it is used.

use std::sync::Arc;

use eframe::egui::{self, Ui};

use crate::editor::art::thumbnail_texture;
use crate::editor::panels::Dialog;
use crate::editor::{Editor, View, theme, widgets};
use crate::error::{Result, ensure, error};
use crate::grid::{Grid, Rect};
use crate::project::Edit;
use crate::rules::{Lesson, learn};
use crate::tileset::Paint;

const PREVIEW: egui::Vec2 = egui::vec2(300.0, 240.0);

pub struct LessonDialog {
    lesson: Lesson,
    area: Rect,
    /// The level, as the rules would tile it.
    preview: egui::TextureHandle,
    /// Of the project that was learned from. On any other, handing the patch over could wipe newer work.
    revision: u64,
    /// So that the rules can be seen at work, and later painting of terrain changes those cells too.
    clears_patch: bool,
}

pub fn start(editor: &mut Editor) -> Result<()> {
    let level = editor.document.level();
    let painted = level
        .layers
        .iter()
        .flat_map(|layer| layer.tiles.painted().filled())
        .filter(|(_, paint)| paint.tile().is_some());
    let area = editor
        .state
        .selected_area(&editor.document)
        .or_else(|| painted.map(|(cell, _)| Rect::of(cell)).reduce(Rect::union));
    let area = area.ok_or_else(|| error!("first tile a patch by hand, as you would have the rules do it"))?;
    let (example, size) = (editor.document.painted_example(area), level.size);
    let revision = editor.document.revision();
    let (mut trial, sheets, context) =
        (editor.document.snapshot(), editor.art.sheets.clone(), editor.context.clone());
    let work = move || {
        let lesson = learn(&example)?;
        trial.apply(&Edit::Adopt(Arc::new(trial.project().look_with(trial.level(), &lesson.look))))?;
        Ok((lesson, thumbnail_texture(&context, &trial, &sheets, 2 * PREVIEW.x as i32)))
    };
    editor.tasks.spawn("Learning", work, move |editor, (lesson, preview)| {
        let is_current = editor.document.revision() == revision
            && editor.state.dialog.as_ref().is_none_or(|dialog| !dialog.is_modal());
        ensure!(is_current, "the level changed while rules were being learned; press Learn again");
        let mut unexplained = Grid::new(size);
        lesson.unexplained.iter().flat_map(|layer| &layer.1).for_each(|&cell| unexplained.set(cell, 1));
        (editor.state.workbench.unexplained, editor.state.selection) = (Some(unexplained), Some(area.into()));
        editor.state.dialog = Some(Dialog::Lesson(Box::new(LessonDialog {
            lesson,
            area,
            preview,
            revision,
            clears_patch: true,
        })));
        Ok(())
    });
    Ok(())
}

impl LessonDialog {
    /// Returns whether it stays open. It is no modal, so that the map can be looked over meanwhile.
    pub fn show(&mut self, context: &egui::Context, view: &mut View) -> bool {
        let window = widgets::window(context, "Learned rules").resizable(false).default_width(PREVIEW.x);
        let shown = window.show(context, |ui| self.content(ui, view));
        let stays =
            shown.and_then(|shown| shown.inner).unwrap_or(true) && view.document.revision() == self.revision;
        if !stays {
            view.state.selection = None;
        }
        stays
    }

    fn content(&mut self, ui: &mut Ui, view: &mut View) -> bool {
        let size = self.preview.resolution_vec2();
        let picture = egui::Image::new((self.preview.id(), size * (PREVIEW / size).min_elem()));
        ui.vertical_centered(|ui| ui.add(picture.bg_fill(theme::VOID).alt_text("Preview")));
        for (list, (layer, cells)) in self.lesson.look.rules.lists.iter().zip(&self.lesson.unexplained) {
            ui.label(format!("{layer}: {} rule(s)", list.rules.len()));
            if cells.is_empty() {
                ui.colored_label(theme::GOOD, "They explain every cell of the patch.");
            } else {
                ui.colored_label(
                    theme::BAD,
                    format!("{} cell(s), red on the map, are not explained.", cells.len()),
                );
            }
        }
        widgets::hint(ui, "They replace the rules that now write to these layers.");
        widgets::hint(
            ui,
            "Shapes that the patch lacks are guesses: tile a hallway and a pillar too, and learn again.",
        );
        ui.checkbox(&mut self.clears_patch, "Clear the painted tiles that they explain")
            .on_hover_text("Those cells then follow the terrain, like any other");
        ui.horizontal(|ui| {
            let used = widgets::primary(ui, "Use these rules").clicked();
            if used {
                self.apply(view);
            }
            !(ui.button("Discard").clicked() || used)
        })
        .inner
    }

    fn apply(&self, view: &mut View) {
        let level = view.document.level();
        let look = view.document.project().look_with(level, &self.lesson.look);
        (view.state.list, view.state.rule) = (look.rules.lists.len() - 1, None);
        let clear = |(layer, unexplained): &(String, Vec<_>)| {
            let cells = self.area.cells().filter(|cell| unexplained.binary_search(cell).is_err()).collect();
            Some(Edit::PaintTiles { layer: level.layer_named(layer)?.id, cells, paint: Paint::UNTOUCHED })
        };
        let clears = self.lesson.unexplained.iter().filter(|_| self.clears_patch).filter_map(clear);
        view.edit(Edit::Several([Edit::Adopt(Arc::new(look))].into_iter().chain(clears).collect()));
    }
}
