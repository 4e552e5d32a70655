//! The commands that flip, reorder and refit the selected entities, and those for their templates.

use std::collections::BTreeSet;

use super::editor::Editor;
use crate::editor::controls::entity_label;
use crate::editor::model::{Ink, ObjectCommand};
use crate::error::{Result, error};
use crate::formats::folder_of;
use crate::formats::tiled::{ObjectTemplate, detached, making_template, new_template_file};
use crate::grid::{Cell, CellSize, Extent, Shape, Vector};
use crate::project::{DrawOrder, Edit, Entity, EntitySprite, LevelEdit, Pose, Restack, flipped_together};
use crate::tileset::Flips;

impl Editor {
    pub(super) fn run_on_objects(&mut self, command: ObjectCommand) -> Result<()> {
        let cx = self.context();
        let (project, level) = (cx.project(), cx.level());
        let poses = cx.selected_poses();
        let first = poses.first().ok_or_else(|| error!("first choose an entity"))?.entity;
        let (label, entities) = match command {
            ObjectCommand::Restack(restack) => return self.restack(restack),
            ObjectCommand::MakeTemplate => return self.make_object_template(&first.clone()),
            ObjectCommand::UpdateTemplate => {
                let template =
                    ObjectTemplate::of(project, first).ok_or_else(|| error!("it has no template"))?;
                return self.update_template(
                    &template.stamp.name.clone(),
                    &template.updating(project, level, first),
                );
            }
            ObjectCommand::ResetToTemplate => {
                let reset = |pose: &Pose| {
                    Some(ObjectTemplate::of(project, pose.entity)?.reset(project, level, pose.entity))
                };
                ("reset to template", poses.iter().filter_map(reset).collect())
            }
            ObjectCommand::Detach => {
                ("detach from template", poses.iter().map(|pose| detached(pose.entity)).collect())
            }
            ObjectCommand::NaturalSize => (
                "reset size",
                poses.iter().filter_map(|&pose| Some(resized(pose, self.natural_size(pose)?))).collect(),
            ),
            ObjectCommand::TakeBrushTile => ("replace tile", self.with_tile_of_brush(&poses)?),
        };
        self.put_objects(label, entities)
    }

    pub(super) fn flip_objects(&mut self, flips: Flips) -> Result<()> {
        let entities = flipped_together(&self.context().selected_poses(), flips);
        self.put_objects(
            if flips == Flips::CLOCKWISE { "rotate entities" } else { "flip entities" },
            entities,
        )
    }

    pub(super) fn nudge_by_pixel(&mut self, by: Cell) -> Result<()> {
        let mut entities = Vec::new();
        for pose in self.context().selected_poses() {
            entities.push(pose.moved(by.vector().cast_unit()));
        }
        self.put_objects("move entities", entities)
    }

    fn put_objects(&mut self, label: &'static str, entities: Vec<Entity>) -> Result<()> {
        let put = LevelEdit::PutEntities { layer: None, entities };
        self.apply(&Edit::Named(label, vec![put.in_level(self.open.workspace.level_id())]))
    }

    fn restack(&mut self, restack: Restack) -> Result<()> {
        let level = self.open.level();
        let selection = &self.open.workspace.selection;
        let layers: BTreeSet<_> = selection.entities().iter().map(|&(layer, _)| layer).collect();
        let mut edits = Vec::new();
        let mut notes = Vec::new();
        for layer in layers.into_iter().filter_map(|id| level.layer(id)) {
            let Some(edit) = self.open.project().restacking(level, layer, &selection.entity_ids, restack)
            else {
                continue;
            };
            edits.push(edit.in_level(level.id));
            if layer.draw_order() != Some(DrawOrder::AsListed) {
                notes.push(format!(
                    "\"{}\" is now drawn in the order that you set, and no longer by position.",
                    layer.name
                ));
            }
        }
        if !edits.is_empty() {
            self.apply(&Edit::Several(edits))?;
        }
        for note in notes {
            self.notices.toasts.info(note);
        }
        Ok(())
    }

    fn make_object_template(&mut self, entity: &Entity) -> Result<()> {
        let cx = self.context();
        let map = cx.source.and_then(|source| source.file_of(cx.level().id));
        let map = map
            .ok_or_else(|| error!("a template is a file beside a Tiled map; save the level as one first"))?;
        let folder = folder_of(map)?;
        let file = new_template_file(cx.project(), &entity_label(&cx, entity), &folder);
        self.apply(&making_template(cx.project(), cx.level(), entity, &file)?)?;
        let shown = file.strip_prefix(&folder).unwrap_or(&file).display();
        self.notices.toasts.info(format!("It is under Templates in Paint. Saving writes it to {shown}."));
        Ok(())
    }

    /// The brush holds a copy of a template, which must not stay the old one.
    fn update_template(&mut self, name: &str, edit: &Edit) -> Result<()> {
        self.apply(edit)?;
        let updated = self.open.project().stamps.iter().find(|stamp| stamp.name == name).cloned();
        if let (Ink::Stamp(held), Some(updated)) = (&mut self.open.workspace.brush.ink, updated)
            && held.name == name
        {
            *held = updated;
        }
        Ok(())
    }

    /// The size of an entity's sprite, in cells.
    fn natural_size(&self, pose: Pose) -> Option<Extent> {
        let tile = pose.sprite?;
        let pixels = tile.flips.turn_pixel_size(self.context().art.sheets.locate(tile)?.0.tile_size());
        Some(pose.footing.projection.cell_size.extent_to_cells(pixels.to_f64()))
    }

    /// An entity that had the size of its old tile gets that of the new one.
    fn with_tile_of_brush(&self, poses: &[Pose]) -> Result<Vec<Entity>> {
        let tile = self
            .open
            .workspace
            .brush
            .ink
            .single_tile()
            .ok_or_else(|| error!("first pick one tile in Paint"))?;
        let mut entities = Vec::new();
        for &old in poses.iter().filter(|pose| pose.sprite.is_some() && pose.entity.shape == Shape::Box) {
            let entity = Entity { sprite: EntitySprite::Own(tile), ..old.entity.clone() };
            let new = self.open.project().pose(&entity, old.footing.projection);
            let size = self.natural_size(new).filter(|_| self.natural_size(old) == Some(entity.size));
            entities.push(resized(new, size.unwrap_or(entity.size)));
        }
        Ok(entities)
    }
}

/// A sprite of another size, on the same bottom-left corner.
fn resized(pose: Pose, size: Extent) -> Entity {
    let entity = pose.entity;
    pose.settled(Entity {
        position: entity.position + Vector::new(0.0, entity.size.height - size.height),
        size,
        ..entity.clone()
    })
}
