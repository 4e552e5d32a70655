//! Brings the demo game's entity kinds to a project that lacks them, as one from another editor does, when it is
//! generated in or played.

use std::sync::Arc;

use super::native::{builtin_kinds, stairs_kind};
use super::shared::{is_start_name, members_of};
use super::tiled::foreign_shapes;
use crate::dungeon::kinds::{PLAYER, START};
use crate::error::Result;
use crate::id::KindId;
use crate::names::unused;
use crate::project::{Edit, Entity, EntityKind, Level, Project, TiledLevel, component};
use crate::tileset::{TileInfo, Tileset};

/// The edits that give a project the built-in kinds which generated `entities` have, with their sprites.
pub fn kinds_for_generated(project: &Project, level: &Level, entities: &[Entity]) -> Result<Vec<Edit>> {
    demo_kinds_for(project, level, |id| entities.iter().any(|entity| entity.kind == id))
}

/// The edits that give a project the built-in kinds which are wanted, with their sprites.
pub fn demo_kinds_for(
    project: &Project,
    level: &Level,
    is_wanted: impl Fn(KindId) -> bool,
) -> Result<Vec<Edit>> {
    let (tilesets, mut kinds) = builtin_kinds()?;
    kinds.extend(stairs_kind(&kinds));
    let lacks_demo = project.kind(PLAYER).is_none();
    let mut edits = Vec::new();
    for demo in kinds.into_iter().filter(|demo| is_wanted(demo.id)) {
        let kind = match project.kind(demo.id) {
            None => with_unused_name(demo, project),
            // Another editor's class of that name keeps its fields, and its own objects keep their looks.
            Some(own) if lacks_demo && demo.is_builtin && own.sprite.is_none() => {
                EntityKind { name: own.name.clone(), fields: own.fields.clone(), ..demo }
            }
            Some(_) => continue,
        };
        edits.push(Edit::PutKind(Box::new(kind)));
    }
    if !edits.is_empty() {
        edits.extend(lacking(tilesets, project, level).map(|tileset| Edit::PutTileset(Box::new(tileset))));
    }
    Ok(edits)
}

/// A level as a game needs it: with a kind and a sprite for the player, and with an object that is named as a start being one.
/// The result is the game's own copy, and the designer's project stays as it is.
pub fn playable(tiled: &TiledLevel) -> Result<TiledLevel> {
    let original = tiled.project();
    let lacks_player = original.player_kind().is_none();
    let faceless = faceless_player(original);
    let named_start = named_start(original, tiled.level());
    let shaped_tilesets = with_foreign_shapes(&original.tilesets);
    if !lacks_player && faceless.is_none() && named_start.is_none() && shaped_tilesets.is_none() {
        return Ok(tiled.clone());
    }
    let (tilesets, kinds) = builtin_kinds()?;
    let mut project = original.clone();
    if let Some(shaped) = shaped_tilesets {
        project.tilesets = Arc::new(shaped);
    }
    if let Some(hero) = kinds.into_iter().find(|kind| kind.id == PLAYER)
        && (lacks_player || faceless.is_some())
    {
        let kinds = Arc::make_mut(&mut project.kinds);
        match kinds.iter_mut().find(|kind| Some(kind.id) == faceless) {
            Some(own) => {
                *own = EntityKind {
                    sprite: hero.sprite,
                    animations: hero.animations,
                    size: hero.size,
                    ..own.clone()
                }
            }
            None => kinds.push(with_unused_name(hero, original)),
        }
        Arc::make_mut(&mut project.tilesets).extend(lacking(tilesets, original, tiled.level()));
    }
    if let Some(start) = named_start {
        let id = KindId::unused("start", |id| id == START || original.kind(id).is_some());
        let kind = EntityKind { id, components: vec![component::START.into()], ..EntityKind::new("start") };
        Arc::make_mut(&mut project.kinds).push(with_unused_name(kind, original));
        let as_start = Entity { kind: id, fields: original.fields_of(start), ..start.clone() };
        for entities in Arc::make_mut(&mut project.levels[tiled.level_index()]).entity_lists_mut() {
            entities.rewrite(|entity| entity.id == start.id, |_| Some(as_start.clone()));
        }
    }
    let mut playable = tiled.clone();
    playable.follow(project, tiled.level_index())?;
    Ok(playable)
}

/// The tilesets with those collision shapes added that Tiled has named or turned, if there are any.
fn with_foreign_shapes(tilesets: &[Tileset]) -> Option<Vec<Tileset>> {
    let mut shaped: Option<Vec<Tileset>> = None;
    for (index, tileset) in tilesets.iter().enumerate() {
        for (at, info) in tileset.tiles.iter().filter(|(_, info)| info.shapes.is_empty()) {
            let shapes = foreign_shapes(info);
            if !shapes.is_empty() {
                let copy = &mut shaped.get_or_insert_with(|| tilesets.to_vec())[index];
                Arc::make_mut(&mut copy.tiles).insert(*at, TileInfo { shapes, ..info.clone() });
            }
        }
    }
    shaped
}

/// The designer's own kind of player, if neither it nor any of its entities has a sprite.
fn faceless_player(project: &Project) -> Option<KindId> {
    let kind = project.player_kind().filter(|kind| kind.has(component::START) && kind.sprite.is_none())?;
    let mut entities = project.levels.iter().flat_map(|level| level.entities());
    let has_face = entities.any(|entity| entity.kind == kind.id && entity.sprite.own().is_some());
    (!has_face).then_some(kind.id)
}

/// The first object whose name says that it is the start, in a level where no kind says so.
fn named_start<'a>(project: &Project, level: &'a Level) -> Option<&'a Entity> {
    if level.entities().any(|entity| project.has_component(entity, component::START)) {
        return None;
    }
    let name_of = |entity: &'a Entity| members_of(&entity.foreign)?.get("name")?.as_str();
    level.entities().find(|entity| name_of(entity).is_some_and(is_start_name))
}

fn with_unused_name(kind: EntityKind, project: &Project) -> EntityKind {
    EntityKind { name: unused(&kind.name, |name| project.kind_named(name).is_some()), ..kind }
}

/// The built-in tilesets that a project lacks, at the size of a level's cells.
fn lacking(tilesets: Vec<Tileset>, project: &Project, level: &Level) -> impl Iterator<Item = Tileset> {
    tilesets.into_iter().filter(|tileset| project.tileset(tileset.id).is_none()).map(|mut tileset| {
        tileset.fit_builtin_art(level.lattice.square_art_size(level.cell_size));
        tileset
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dungeon::kinds::DOOR;
    use crate::formats::{native, open};
    use crate::generate::{Base, Job, Progress};
    use crate::grid::Point;
    use crate::play::{Game, Keys};
    use crate::project::LevelEdit;

    /// The case of objects, with a part of its text replaced.
    fn objects_with(old: &str, new: &str) -> Project {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.tmx");
        std::fs::write(&path, include_str!("../../tests/fixtures/cases/objects.tmx").replace(old, new))
            .unwrap();
        open(&path, None).unwrap()
    }

    #[test]
    fn play_starts_at_an_object_whose_class_or_name_says_so() {
        for start in [r#"type="player""#, r#"class="Spawn""#, r#"name="Player Start""#] {
            let tiled = TiledLevel::new(objects_with(r#"type="player""#, start), 0).unwrap();
            let playable = playable(&tiled).unwrap();
            playable.project().validate().unwrap();
            let game = Game::start(&playable, None).unwrap();
            assert_eq!(game.player(1.0), Point::new(0.75, 0.75));
            assert!(game.health().is_some());
        }
    }

    #[test]
    fn a_collision_shape_that_tiled_has_named_is_in_the_way() {
        let map = r#"<map version="1.10" orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">
            <tileset firstgid="1" name="a" tilewidth="16" tileheight="16" tilecount="1" columns="1">
                <image source="a.png" width="16" height="16"/>
                <tile id="0"><objectgroup><object id="1" name="post" x="8" y="0" width="4" height="16"/></objectgroup></tile>
            </tileset>
            <layer id="1" name="things" width="4" height="1"><data encoding="csv">0,0,1,0</data></layer>
        </map>"#;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.tmx");
        std::fs::write(&path, map).unwrap();
        let tiled = TiledLevel::new(open(&path, None).unwrap(), 0).unwrap();
        let mut game = Game::start(&playable(&tiled).unwrap(), Some(Point::new(0.5, 0.5))).unwrap();
        for _ in 0..60 {
            game.tick(Keys { right: true, ..Keys::default() }).unwrap();
        }
        assert!((game.player(1.0).x - 2.1).abs() < 0.01);
    }

    #[test]
    fn generating_in_a_tiled_map_brings_the_kinds_that_it_places() {
        let project = objects_with(r#"name="route""#, r#"type="door""#);
        let level = project.levels[0].clone();
        let recipe = native::load_preset("keys".as_ref()).unwrap().recipe;
        let catalogue = native::catalogue_of(&project).unwrap();
        let base = Base { project: project.clone(), level: level.clone(), selection: None };
        let job =
            Job { recipe: &recipe, catalogue: &catalogue, base: Some(&base), progress: &Progress::default() };
        let generated = job.run().unwrap().generated;
        let mut edits = kinds_for_generated(&project, &level, &generated.entities).unwrap();
        edits.push(LevelEdit::Generate(Box::new(generated)).in_level(level.id));
        let project = project.edited(&Edit::Several(edits)).unwrap();

        assert!(project.kind(DOOR).unwrap().has(component::DOOR));
        assert!(project.kind(PLAYER).is_none());
        let mut placed = project.levels[0].entities().filter(|entity| !entity.by_hand).peekable();
        assert!(placed.peek().is_some());
        for entity in placed {
            let sprite = project.kind(entity.kind).unwrap().sprite_of(entity).unwrap();
            assert!(project.tileset(sprite.tileset).is_some());
        }
    }
}
