//! Pictures of the levels for the world view, made off the UI thread as they come into view.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::TextureHandle;

use crate::editor::Editor;
use crate::editor::art::thumbnail_texture;
use crate::id::Id;
use crate::project::{Document, Level, Project};
use crate::rules::RuleSet;
use crate::tileset::Sheets;

/// Levels in one piece of background work.
const BATCH: usize = 8;

struct Thumbnail {
    level: Arc<Level>,
    rules: Arc<RuleSet>,
    sheets: Sheets,
    /// `None` if the level cannot be tiled.
    texture: Option<TextureHandle>,
}

#[derive(Default)]
pub struct Thumbnails {
    made: HashMap<Id, Thumbnail>,
    is_busy: bool,
}

impl Thumbnails {
    /// An old one stands in until the new one is ready.
    pub fn get(&self, level: Id) -> Option<&TextureHandle> {
        self.made.get(&level)?.texture.as_ref()
    }

    fn is_current(&self, project: &Project, level: &Arc<Level>, sheets: &Sheets) -> bool {
        self.made.get(&level.id).is_some_and(|made| {
            let moved = || Level { position: level.position, ..Level::clone(&made.level) };
            made.sheets.is_same(sheets)
                && made.rules == project.rules
                && (Arc::ptr_eq(&made.level, level) || moved() == **level)
        })
    }
}

impl Editor {
    /// `in_view` are indices into the project's levels.
    pub(in crate::editor) fn refresh_thumbnails(&mut self, in_view: &[usize]) {
        let (project, sheets, thumbnails) =
            (self.document.project(), &self.art.sheets, &mut self.world.thumbnails);
        let stale = in_view
            .iter()
            .copied()
            .filter(|&it| !thumbnails.is_current(project, &project.levels[it], sheets));
        let stale: Vec<_> = stale.take(BATCH).collect();
        if stale.is_empty() || std::mem::replace(&mut thumbnails.is_busy, true) {
            return;
        }
        // Their memory stays about the same however many there are.
        let side = if project.levels.len() > 40 { 160 } else { 640 };
        let (project, sheets, context) = (project.clone(), sheets.clone(), self.context.clone());
        let make = move |index: usize| {
            let document = Document::new(project.clone(), index).ok();
            let texture = document.map(|document| thumbnail_texture(&context, &document, &sheets, side));
            Thumbnail {
                level: project.levels[index].clone(),
                rules: project.rules.clone(),
                sheets: sheets.clone(),
                texture,
            }
        };
        self.tasks.quietly(
            move || Ok(stale.into_iter().map(make).collect::<Vec<_>>()),
            |editor, made| {
                let thumbnails = &mut editor.world.thumbnails;
                thumbnails.made.extend(made.into_iter().map(|thumbnail| (thumbnail.level.id, thumbnail)));
                thumbnails.is_busy = false;
                Ok(())
            },
        );
    }
}
