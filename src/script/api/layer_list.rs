//! A level's list of layers: finding, adding, moving and removing them.

use super::tileset::unused_tileset_id;
use crate::error::{Result, ensure, error};
use crate::formats::FileView;
use crate::id::{LayerId, LevelId};
use crate::paint::merge;
use crate::project::{Edit, ImageLayer, Layer, LayerContent, LevelEdit};
use crate::rules::{LayerSpec, Role, Source};
use crate::script::handles::{LayerHandle, LayerPart};
use crate::script::registry::Registry;
use crate::script::session::{Session, find_named, first_unused};
use crate::tileset::{ImageSource, Images, Picture, Tileset};

pub fn register(registry: &mut Registry) {
    let mut level = registry.members::<LevelId>();
    level.read_only("layers", layers);
    level.read_only("groups", |session, id| {
        let groups = session.level(id)?.layers.iter().filter(|layer| layer.is_group());
        Ok(groups.map(|group| LayerHandle::new(id, group.id)).collect::<Vec<_>>())
    });
    level.method("layer", layer_named);
    level.method("add_layer", add_tile_layer);
    level.method("add_layer", add_layer);
    level.method("add_image_layer", add_image_layer);
    level.method("ensure_layer", ensure_layer);

    let mut layer = registry.members::<LayerHandle>();
    layer.property("group", group, set_group);
    layer.method("move_above", move_above);
    layer.method("move_below", move_below);
    layer.method("duplicate", duplicate);
    layer.method("merge_down", merge_down);
    layer.method("remove", remove);
}

/// Terrain layers come first. One that is blank, and that no rule reads, is not listed: every level has such a one.
fn layers(session: &mut Session, id: LevelId) -> Result<Vec<LayerHandle>> {
    let level = session.level(id)?;
    let mut terrain_names = Vec::new();
    for terrain in &level.terrains {
        let is_also_tiles = level.grid_under(terrain).is_some_and(|layer| layer.name == terrain.name);
        let is_batched =
            session.cell_batches.get(&id).is_some_and(|batch| batch.terrains.contains_key(&terrain.name));
        let is_read = session.draft.do_rules_read(&Source::Terrain(terrain.name.clone()));
        if !is_also_tiles && (is_read || is_batched || !terrain.cells().is_blank()) {
            terrain_names.push(terrain.name.clone());
        }
    }
    let listed =
        level.layers.iter().filter(|layer| !layer.is_group() && !session.view.is_backdrop(level, layer));
    let others: Vec<_> = listed.map(|layer| LayerHandle::new(id, layer.id)).collect();
    Ok(terrain_names.into_iter().map(|name| terrain_layer(session, id, name)).chain(others).collect())
}

fn terrain_layer(session: &mut Session, level: LevelId, name: String) -> LayerHandle {
    let (index, _) = session.terrain_layer_names.insert_full(name);
    LayerHandle { level, part: LayerPart::Terrain(index) }
}

/// Of layers that the file names alike, the lowest is found, and a group last. The others go by the names that the
/// editor shows, such as `Walls 2`.
fn layer_named(session: &mut Session, id: LevelId, name: String) -> Result<Option<LayerHandle>> {
    let level = session.level(id)?;
    let namesakes = level.layers.iter().filter(|layer| FileView::layer_name(layer) == name);
    if let Some(layer) = namesakes.min_by_key(|layer| layer.is_group()) {
        return Ok(Some(LayerHandle::new(id, layer.id)));
    }
    let layers = level.layers.iter().map(|layer| (layer.name.as_str(), LayerHandle::new(id, layer.id)));
    let search =
        find_named("layer", &name, layers).map_err(|miss| error!("in level \"{}\" {miss}", level.name));
    let has_terrains_for_it =
        session.project().paintable_terrains().iter().any(|terrain| terrain.layer == name);
    if search.is_err() && has_terrains_for_it {
        return Ok(Some(terrain_layer(session, id, name)));
    }
    Ok(session.found(search))
}

fn add_tile_layer(session: &mut Session, level: LevelId, name: String) -> Result<LayerHandle> {
    add_layer(session, level, name, "tiles".into())
}

pub fn add_layer(session: &mut Session, id: LevelId, name: String, kind: String) -> Result<LayerHandle> {
    let level = session.level(id)?;
    let layer_id = level.unused_layer_id(&name);
    let layer = match kind.as_str() {
        "tiles" => level.new_layer(layer_id, &LayerSpec::new(name, Role::Replace)),
        "entities" => level.new_layer(layer_id, &LayerSpec::new(name, Role::Entities)),
        "group" => Layer::new(layer_id, name, LayerContent::Group),
        _ => return Err(error!("a new layer is \"tiles\", \"entities\" or \"group\", and not \"{kind}\"")),
    };
    session.edit_level(id, on_top(layer))?;
    Ok(LayerHandle::new(id, layer_id))
}

fn on_top(layer: Layer) -> LevelEdit {
    LevelEdit::AddLayer { layer: Box::new(layer), position: usize::MAX }
}

fn add_image_layer(session: &mut Session, id: LevelId, name: String, image: String) -> Result<LayerHandle> {
    let level = session.level(id)?;
    let picture = Picture::new(ImageSource::File(session.file(&image)?), level.cell_size);
    let tileset = Tileset::new(unused_tileset_id(session), &name, Images::Picture(picture));
    let content = LayerContent::Image(ImageLayer { picture: Some(tileset.id), ..ImageLayer::default() });
    let layer = Layer::new(level.unused_layer_id(&name), name, content);
    let handle = LayerHandle::new(id, layer.id);
    session.apply(Edit::Several(vec![Edit::PutTileset(Box::new(tileset)), on_top(layer).in_level(id)]))?;
    Ok(handle)
}

fn ensure_layer(session: &mut Session, level: LevelId, name: String) -> Result<Option<LayerHandle>> {
    session.edit_level(level, LevelEdit::EnsureLayer(name.clone()))?;
    layer_named(session, level, name)
}

fn group(session: &mut Session, handle: LayerHandle) -> Result<Option<LayerHandle>> {
    let LayerPart::Layer(_) = handle.part else { return Ok(None) };
    Ok(session.layer(handle)?.parent.map(|group| LayerHandle::new(handle.level, group)))
}

/// The layer goes to the top of its new group. Out of all groups, it goes above the one that it was in.
fn set_group(session: &mut Session, handle: LayerHandle, group: Option<LayerHandle>) -> Result<()> {
    let parent = group.map(|group| sibling(session, handle, group)).transpose()?;
    ensure!(parent.is_none_or(Layer::is_group), "that layer is not a group");
    let layer = session.layer(handle)?;
    let level = session.level(handle.level)?;
    let position = match (parent, level.lineage(layer).last()) {
        (None, Some(outermost)) => level.layer_index(outermost.id)?,
        _ => usize::MAX,
    };
    let edit = LevelEdit::MoveLayer { id: layer.id, position, parent: parent.map(|group| group.id) };
    session.edit_level(handle.level, edit)
}

fn sibling(session: &Session, handle: LayerHandle, other: LayerHandle) -> Result<&Layer> {
    ensure!(handle.level == other.level, "the two layers are in different levels");
    session.layer(other)
}

fn move_above(session: &mut Session, handle: LayerHandle, other: LayerHandle) -> Result<()> {
    move_beside(session, handle, other, 1)
}

fn move_below(session: &mut Session, handle: LayerHandle, other: LayerHandle) -> Result<()> {
    move_beside(session, handle, other, 0)
}

/// Puts a layer in the group of `other`, `steps` places above the one that `other` has.
fn move_beside(session: &mut Session, handle: LayerHandle, other: LayerHandle, steps: usize) -> Result<()> {
    let id = session.layer(handle)?.id;
    let other = sibling(session, handle, other)?;
    ensure!(other.id != id, "a layer cannot be moved past itself");
    let remaining = session.level(handle.level)?.layers.iter().filter(|layer| layer.id != id);
    let position = remaining.take_while(|layer| layer.id != other.id).count() + steps;
    session.edit_level(handle.level, LevelEdit::MoveLayer { id, position, parent: other.parent })
}

fn duplicate(session: &mut Session, handle: LayerHandle) -> Result<LayerHandle> {
    let level = session.level(handle.level)?;
    let copy = first_unused(LayerId::random, |&id| level.layer(id).is_some());
    session.edit_level(handle.level, LevelEdit::DuplicateLayer { id: session.layer(handle)?.id, copy })?;
    Ok(LayerHandle::new(handle.level, copy))
}

/// Returns the layer that it was merged into.
fn merge_down(session: &mut Session, handle: LayerHandle) -> Result<LayerHandle> {
    session.settled()?;
    let upper = session.layer(handle)?.clone();
    let tiled = session.draft.tiled(handle.level)?;
    let lower = merge::layer_below(tiled.level(), upper.id)?;
    let edits = merge::carried_down(tiled, &upper, lower)?;
    let lower = lower.id;
    session.edit_level(handle.level, LevelEdit::RemoveLayer(upper.id))?;
    session.draft.apply_past_locks(handle.level, &[lower], edits)?;
    Ok(LayerHandle::new(handle.level, lower))
}

fn remove(session: &mut Session, handle: LayerHandle) -> Result<()> {
    session.edit_level(handle.level, LevelEdit::RemoveLayer(session.layer(handle)?.id))
}
