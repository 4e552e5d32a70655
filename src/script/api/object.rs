//! What an entity has as an object of a map: its place in the drawing order, its points, its text and its template.

use std::collections::BTreeSet;

use crate::error::{Result, ensure, error};
use crate::formats::FileView;
use crate::formats::tiled::{
    ObjectTemplate, TextObject, detached, making_template, new_template_file, order_by_position,
};
use crate::grid::{Outline, PixelPoint, Shape};
use crate::project::{DrawOrder, Entity, LevelEdit, Restack, flipped_together};
use crate::script::handles::{EntityHandle, LayerHandle};
use crate::script::registry::{Members, Registry};
use crate::script::session::Session;
use crate::script::values::Measure;
use crate::tileset::Flips;

pub fn register(registry: &mut Registry) {
    let mut layer = registry.members::<LayerHandle>();
    layer.property(
        "draws_as_listed",
        |session, handle| Ok(session.layer(handle)?.draw_order() == Some(DrawOrder::AsListed)),
        set_draws_as_listed,
    );

    let mut entity = registry.members::<EntityHandle>();
    for (name, restack) in [
        ("raise", Restack::Raise),
        ("lower", Restack::Lower),
        ("raise_to_top", Restack::ToTop),
        ("lower_to_bottom", Restack::ToBottom),
    ] {
        entity.method(name, move |session: &mut Session, handle: EntityHandle| {
            move_in_order(session, handle, restack)
        });
    }
    for (name, flips) in [("flip_x", Flips::HORIZONTAL), ("flip_y", Flips::VERTICAL)] {
        entity.method(name, move |session: &mut Session, handle: EntityHandle| flip(session, handle, flips));
    }
    entity.property("points", points, set_points);
    entity.property(
        "text",
        |session, handle| Ok(TextObject::of(&session.entity(handle)?).map(|text| text.words)),
        set_text,
    );
    register_templates(&mut entity);
}

fn register_templates(entity: &mut Members<EntityHandle>) {
    entity.read_only("template", |session, handle| {
        let entity = session.entity(handle)?;
        Ok(ObjectTemplate::of(session.project(), &entity).map(|template| template.stamp.name.clone()))
    });
    entity.method("make_template", make_template);
    entity.method("update_template", update_template);
    entity.method("detach", |session: &mut Session, handle: EntityHandle| {
        let entity = detached(&session.entity(handle)?);
        session.replace_entity(handle, entity)
    });
}

fn set_draws_as_listed(session: &mut Session, handle: LayerHandle, is_listed: bool) -> Result<()> {
    let order = if is_listed { DrawOrder::AsListed } else { order_by_position(session.project()) };
    let layer = session.layer(handle)?.id;
    session.edit_level(handle.level, LevelEdit::OrderEntities { layer, order, entities: Vec::new() })
}

fn move_in_order(session: &mut Session, handle: EntityHandle, restack: Restack) -> Result<()> {
    let layer = session.layer_of(handle)?;
    session.settled()?;
    let level = session.level(handle.level)?;
    let layer = &level.layers[level.layer_index(layer)?];
    match session.project().restacking(level, layer, &BTreeSet::from([handle.entity]), restack) {
        Some(edit) => session.edit_level(handle.level, edit),
        None => Ok(()),
    }
}

fn flip(session: &mut Session, handle: EntityHandle, flips: Flips) -> Result<()> {
    let entity = session.entity(handle)?;
    let pose = session.project().pose(&entity, session.level(handle.level)?.projection());
    for flipped in flipped_together(&[pose], flips) {
        session.replace_entity(handle, flipped)?;
    }
    Ok(())
}

/// Where the points of a polygon or a path show, as `[x, y]` in the map's pixels.
fn points(session: &mut Session, handle: EntityHandle) -> Result<Vec<Vec<Measure>>> {
    let entity = session.entity(handle)?;
    let level = session.level(handle.level)?;
    let pose = session.project().pose(&entity, level.projection());

    let mut points = Vec::new();
    for &point in entity.shape.points() {
        let pixel = FileView::position_of(level, pose.to_pixels(pose.shown(entity.position + point)));
        points.push(vec![Measure::rounded(pixel.x), Measure::rounded(pixel.y)]);
    }
    Ok(points)
}

/// A path stays a path, and anything else becomes a polygon.
fn set_points(session: &mut Session, handle: EntityHandle, points: Vec<Vec<Measure>>) -> Result<()> {
    let entity = session.entity(handle)?;
    let is_path = matches!(entity.shape, Shape::Path(_));
    let (shape, fewest) =
        if is_path { (Shape::Path(Vec::new()), 2) } else { (Shape::Polygon(Vec::new()), 3) };
    ensure!(points.len() >= fewest, "it needs at least {fewest} points");
    let level = session.level(handle.level)?;
    let line = Entity { shape, ..entity };
    let pose = session.project().pose(&line, level.projection());

    let mut stored = Vec::new();
    for point in points {
        let [Measure(x), Measure(y)] = point[..] else { return Err(error!("each point must be [x, y]")) };
        stored.push(pose.stored(pose.to_cells(FileView::pixel_at(level, PixelPoint::new(x, y)))));
    }
    session.replace_entity(handle, pose.reshaped(Outline::through(&stored, &line.shape)))
}

fn set_text(session: &mut Session, handle: EntityHandle, words: Option<String>) -> Result<()> {
    let mut entity = session.entity(handle)?;
    let words = words.ok_or_else(|| error!("a text object stays one; its text can be \"\""))?;
    TextObject::ensure_held_by(session.project())?;
    let has_sprite =
        session.project().pose(&entity, session.level(handle.level)?.projection()).sprite.is_some();
    ensure!(entity.shape == Shape::Box && !has_sprite, "only a rectangle can have text");
    TextObject { words, ..TextObject::of(&entity).unwrap_or_default() }.put_on(&mut entity);
    session.replace_entity(handle, entity)
}

/// Returns the name of the template's stamp.
fn make_template(session: &mut Session, handle: EntityHandle, name: String) -> Result<String> {
    let entity = session.entity(handle)?;
    let file = new_template_file(session.project(), &name, &session.file(".")?);
    let file = session.file(&file.to_string_lossy())?;
    session.apply(making_template(session.project(), session.level(handle.level)?, &entity, &file)?)?;
    Ok(ObjectTemplate::in_file(session.project(), &file).map_or(name, |template| template.stamp.name.clone()))
}

fn update_template(session: &mut Session, handle: EntityHandle) -> Result<()> {
    let entity = session.entity(handle)?;
    session.settled()?;
    let project = session.project();
    let template =
        ObjectTemplate::of(project, &entity).ok_or_else(|| error!("that entity has no template"))?;
    session.apply(template.updating(project, session.level(handle.level)?, &entity))
}
