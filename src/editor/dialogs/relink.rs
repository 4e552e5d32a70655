//! Finding images that have moved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use eframe::egui::{self, RichText};

use crate::editor::art::Art;
use crate::editor::{Editor, View, theme, widgets};
use crate::error::Result;
use crate::project::Edit;
use crate::tileset::{IMAGE_EXTENSIONS, ImageSource, Tileset};

pub fn missing(art: &Art) -> BTreeSet<&Path> {
    let broken = art.sheets.iter().filter(|sheet| sheet.problem.is_some());
    broken
        .filter_map(|sheet| {
            if let ImageSource::File(path) = &sheet.tileset.image { Some(path.as_path()) } else { None }
        })
        .collect()
}

/// Returns whether it stays open.
pub fn show(context: &egui::Context, view: &mut View) -> bool {
    let paths = missing(view.art);
    let modal = widgets::modal(context, "Missing images", |ui| {
        ui.set_width(520.0);
        widgets::hint(ui, "Find one, and those that moved along with it are found too.");
        egui::ScrollArea::vertical().max_height(340.0).show(ui, |ui| {
            for &path in &paths {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                ui.horizontal(|ui| {
                    if ui.button("Find…").accessible_name(format!("Find {name}")).clicked() {
                        let old = path.to_owned();
                        view.later(move |editor| {
                            editor.choose_file(
                                "Find the image",
                                IMAGE_EXTENSIONS,
                                None,
                                move |editor, new| relink(editor, &old, &new),
                            );
                            Ok(())
                        });
                    }
                    ui.strong(name);
                    widgets::clipped(
                        ui,
                        RichText::new(path.parent().unwrap_or(path).display().to_string())
                            .small()
                            .color(theme::DIM),
                    );
                });
            }
        });
        ui.button("Close").clicked()
    });
    !paths.is_empty() && !modal.inner && !modal.should_close()
}

fn relink(editor: &mut Editor, old: &Path, new: &Path) -> Result<()> {
    ImageSource::File(new.into()).load()?;
    let lost = missing(&editor.art);
    let moved = |path: &Path| -> Option<PathBuf> {
        let beside =
            || crate::formats::absolute(&new.parent()?.join(pathdiff::diff_paths(path, old.parent()?)?)).ok();
        if path == old { Some(new.into()) } else { beside().filter(|it| lost.contains(path) && it.is_file()) }
    };
    let relinked = |tileset: &Tileset| {
        let ImageSource::File(path) = &tileset.image else { return None };
        Some(Edit::PutTileset(Tileset { image: ImageSource::File(moved(path)?), ..tileset.clone() }))
    };
    let edits = editor.document.project().tilesets.iter().filter_map(relinked).collect();
    editor.document.apply(&Edit::Named("relink images", edits))
}
