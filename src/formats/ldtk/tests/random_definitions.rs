//! Random edits of definitions that LDtk can hold: values, rules, kinds, fields, enums and tilesets.

use std::sync::Arc;

use rand::RngExt;

use super::random_edits::{Back, Maker, Recipe, Sample, global};
use crate::field::{Field, FieldDef, FieldDefs};
use crate::grid::Cell;
use crate::id::{FieldId, KindId, RuleId, TerrainId};
use crate::project::{Edit, EntityKind, LevelEdit, Owner, Project};
use crate::rules::{Rule, RuleEdit, RulePlace, Terrain};
use crate::tileset::{Surface, Tile, Tileset};

pub const OF_DEFINITIONS: [Recipe; 14] = [
    add_terrain,
    change_terrain,
    change_rule,
    copy_rule,
    move_or_remove_rule,
    rename_group,
    switch_group,
    add_kind,
    change_kind,
    add_field,
    change_field,
    change_enum,
    rename_tileset,
    set_tile_data,
];

#[expect(clippy::unnecessary_wraps, reason = "most samples have no edit back")]
fn back(edit: impl Fn(&Project) -> Edit + 'static) -> Option<Back> {
    Some(Box::new(edit))
}

fn terrain<'a>(maker: &mut Maker<'a>) -> Option<&'a Terrain> {
    let level = maker.level();
    let is_in_file =
        |terrain: &&Terrain| level.terrain(&terrain.layer).is_some_and(|layer| layer.grid_of.is_some());
    maker.pick(maker.project.rules.terrains.iter().filter(is_in_file))
}

fn add_terrain(maker: &mut Maker) -> Option<Sample> {
    // A rule that asks for the values in no group lists them in Warren, so it would miss the new one.
    let asks_for_several =
        maker.project.rules.rules().flat_map(|rule| &rule.tests).any(|test| test.values.len() > 1);
    let layer = terrain(maker).filter(|_| !asks_for_several)?.layer.clone();
    let name = maker.name();
    let code = maker.project.rules.unused_terrain_code()?;
    let id = TerrainId::from_name(&name);
    let new = Terrain {
        id,
        code,
        name,
        color: [1, 2, 171],
        walkable: false,
        surface: Surface::Plain,
        groups: Vec::new(),
        layer,
    };
    Some(global(
        RuleEdit::AddTerrain(new),
        "intGridValues+",
        back(move |_| RuleEdit::RemoveTerrain(id).into()),
    ))
}

fn change_terrain(maker: &mut Maker) -> Option<Sample> {
    let Terrain { id, color, walkable, surface, groups, .. } = terrain(maker)?.clone();
    if maker.dice.random() {
        return Some(global(RuleEdit::RenameTerrain { id, name: maker.name() }, "identifier", None));
    }
    let recolour = move |color| RuleEdit::SetTerrain { id, color, walkable, surface, groups: groups.clone() };
    Some(global(recolour([9, 8, 171]), "color", back(move |_| recolour(color).into())))
}

fn rule<'a>(maker: &mut Maker<'a>) -> Option<(RulePlace, &'a Arc<Rule>)> {
    let (list, own) = maker.pick(maker.project.rules.lists.iter().enumerate())?;
    let (rule, chosen) = maker.pick(own.rules.iter().enumerate())?;
    maker.level().layer_named(&chosen.outputs.first()?.layer)?;
    Some((RulePlace { list, rule }, chosen))
}

fn change_rule(maker: &mut Maker) -> Option<Sample> {
    let (at, old) = rule(maker)?;
    let mut new = Rule::clone(old);
    let members = match maker.dice.random_range(0..5) {
        0 => {
            new.enabled ^= true;
            "active autoLayerTiles"
        }
        1 => {
            new.gates.chance = 0.5;
            "chance autoLayerTiles"
        }
        2 => {
            new.symmetry.mirror_x ^= true;
            "flipX autoLayerTiles"
        }
        3 => {
            new.tests.iter_mut().find(|test| test.source.is_none())?.negated ^= true;
            "pattern autoLayerTiles"
        }
        _ => {
            new.outputs.truncate(1);
            new.outputs[0].variants.truncate(1);
            new.outputs[0].at = Cell::ZERO;
            new.opaque.retain(|&slot| new.outputs[0].variants[0].slot == Some(slot));
            let members = "tileRectsIds tileIds tileXOffset tileYOffset tileRandomXMin tileRandomXMax tileRandomYMin \
                tileRandomYMax autoLayerTiles";
            return old
                .stop
                .then(|| global(RuleEdit::ReplaceRule { at, rule: Arc::new(new) }, members, None));
        }
    };
    let old = old.clone();
    let restore = move |_: &Project| RuleEdit::ReplaceRule { at, rule: old.clone() }.into();
    Some(global(RuleEdit::ReplaceRule { at, rule: Arc::new(new) }, members, back(restore)))
}

fn copy_rule(maker: &mut Maker) -> Option<Sample> {
    let (at, old) = rule(maker)?;
    let mut new = Rule { id: RuleId(maker.dice.random()), ..Rule::clone(old) };
    new.symmetry.mirror_y ^= true;
    let edit = RuleEdit::InsertRule { at, rule: Arc::new(new) };
    // With another pivot, the copy's tiles may count as unshifted, and so hide those of later rules.
    old.stop.then(|| {
        global(edit, "rules+ nextUid autoLayerTiles", back(move |_| RuleEdit::RemoveRule(at).into()))
    })
}

fn move_or_remove_rule(maker: &mut Maker) -> Option<Sample> {
    let (at, old) = rule(maker)?;
    if maker.dice.random() {
        return Some(global(RuleEdit::RemoveRule(at), "rules- autoLayerTiles", None));
    }
    let next = maker.project.rules.lists[at.list].rules.get(at.rule + 1)?;
    let swap = move |_: &Project| Edit::from(RuleEdit::MoveRule { from: at, to: at.rule + 1 });
    (next.group == old.group).then(|| global(swap(maker.project), "rules order autoLayerTiles", back(swap)))
}

fn rename_group(maker: &mut Maker) -> Option<Sample> {
    let old = rule(maker)?.1.group.clone()?;
    Some(global(RuleEdit::RenameGroup { old, new: maker.name() }, "name", None))
}

fn switch_group(maker: &mut Maker) -> Option<Sample> {
    let group = rule(maker).filter(|_| !maker.metadata.has_biome_field())?.1.group.clone()?;
    let edit = LevelEdit::SwitchGroup { group, on: maker.dice.random() }.in_level(maker.level().id);
    Some(global(edit, "active isOptional optionalRules autoLayerTiles", None))
}

#[expect(clippy::unnecessary_wraps, reason = "all makers of samples have one signature")]
fn add_kind(maker: &mut Maker) -> Option<Sample> {
    let mut kind = EntityKind::new(maker.name());
    kind.fields.set_default("speed", Field::Float(1.5));
    let id = kind.id;
    let members = "entities+ entities nextUid";
    Some(global(Edit::PutKind(Box::new(kind)), members, back(move |_| Edit::RemoveKind(id))))
}

fn change_kind(maker: &mut Maker) -> Option<Sample> {
    let old = maker.pick(maker.project.kinds.iter())?.clone();
    if maker.dice.random() {
        let edit = Edit::PutKind(Box::new(EntityKind { size: old.size * 3.0, ..old }));
        return Some(global(edit, "width height px __grid __worldX __worldY toc", None));
    }
    let name = maker.name();
    let edit = Edit::PutKind(Box::new(EntityKind { name: name.clone(), ..old.clone() }));
    let restore = move |project: &Project| {
        Edit::PutKind(Box::new(EntityKind {
            name: old.name.clone(),
            ..project.kind_named(&name).unwrap().clone()
        }))
    };
    Some(global(edit, "identifier __identifier toc", back(restore)))
}

/// The name of a kind, or none for the levels.
fn owner<'a>(maker: &mut Maker<'a>) -> Option<(Option<String>, &'a FieldDefs)> {
    let kinds = maker.project.kinds.iter().map(|kind| (Some(kind.name.clone()), &kind.fields));
    maker.pick(kinds.chain([(None, &*maker.project.level_fields)]))
}

fn owner_named(project: &Project, kind: Option<&String>) -> Owner {
    kind.map_or(Owner::Levels, |name| Owner::Kind(project.kind_named(name).map_or(KindId(0), |kind| kind.id)))
}

fn add_field(maker: &mut Maker) -> Option<Sample> {
    let (kind, _) = owner(maker)?;
    let model = maker.pick([
        Field::Integer(0),
        Field::Bool(false),
        Field::Colour([0; 4]),
        Field::Text(String::new()),
    ])?;
    let def = FieldDef::new(maker.name(), maker.value_like(&model)?);
    let id = def.id;
    let edit = Edit::PutField(owner_named(maker.project, kind.as_ref()), def);
    let members = "fieldDefs+ levelFields+ levelFields fieldInstances+ fieldInstances nextUid";
    Some(global(
        edit,
        members,
        back(move |project| Edit::RemoveField(owner_named(project, kind.as_ref()), id)),
    ))
}

fn change_field(maker: &mut Maker) -> Option<Sample> {
    let (kind, defs) = owner(maker)?;
    let old = maker.pick(defs.iter().filter(|def| def.name != "biome"))?.clone();
    let owner = owner_named(maker.project, kind.as_ref());
    match maker.dice.random_range(0..3) {
        0 => Some(global(
            Edit::RemoveField(owner, old.id),
            "fieldDefs- levelFields- fieldInstances- fieldInstances __tile __smartColor toc",
            None,
        )),
        1 if matches!(
            old.default,
            Field::Integer(_) | Field::Float(_) | Field::Bool(_) | Field::Enum { .. }
        ) =>
        {
            let def = FieldDef { default: maker.value_like(&old.default)?, ..old };
            Some(global(
                Edit::PutField(owner, def),
                "defaultOverride __value realEditorValues __tile __smartColor toc",
                None,
            ))
        }
        _ => {
            let name = maker.name();
            let edit = Edit::PutField(owner, FieldDef { name: name.clone(), ..old.clone() });
            let restore = move |project: &Project| {
                let def = FieldDef { id: FieldId::from_name(&name), ..old.clone() };
                Edit::PutField(owner_named(project, kind.as_ref()), def)
            };
            Some(global(edit, "identifier __identifier toc", back(restore)))
        }
    }
}

fn change_enum(maker: &mut Maker) -> Option<Sample> {
    let (name, old) = maker.pick(maker.project.enums.iter())?;
    let mut options = old.clone();
    let is_on_tiles = |option: &String| {
        maker
            .project
            .tilesets
            .iter()
            .flat_map(|tileset| tileset.tiles.values())
            .any(|tile| tile.fields.contains_key(option))
    };
    let renames = !is_on_tiles(options.last()?) && maker.dice.random();
    if renames {
        options.pop();
    }
    options.push(maker.name());
    let members =
        "values enumTags+ enumTags- defaultOverride requiredBiomeValues __value realEditorValues toc";
    let restore = Edit::SetEnum(name.clone(), old.clone());
    Some(global(Edit::SetEnum(name.clone(), options), members, back(move |_| restore.clone())))
}

fn sheet<'a>(maker: &mut Maker<'a>) -> Option<&'a Tileset> {
    maker.pick(maker.project.tilesets.iter().filter(|tileset| tileset.layout().is_some()))
}

fn rename_tileset(maker: &mut Maker) -> Option<Sample> {
    let old = sheet(maker)?.clone();
    let name = maker.name();
    let edit = Edit::PutTileset(Box::new(Tileset { name: name.clone(), ..old.clone() }));
    let restore = move |project: &Project| {
        let renamed = project.tilesets.iter().find(|tileset| tileset.name == name).unwrap();
        Edit::PutTileset(Box::new(Tileset { name: old.name.clone(), ..renamed.clone() }))
    };
    Some(global(edit, "identifier", back(restore)))
}

fn set_tile_data(maker: &mut Maker) -> Option<Sample> {
    let tile = Tile::new(sheet(maker)?.id, Cell::new(maker.dice.random_range(0..3), 1));
    let old = maker.project.tile_info(tile).cloned().unwrap_or_default();
    let mut new = old.clone();
    new.fields.insert("data".into(), Field::Text("a \"b\"\n\\c".into()));
    Some(global(
        Edit::SetTile(tile, Box::new(new)),
        "customData",
        back(move |_| Edit::SetTile(tile, Box::new(old.clone()))),
    ))
}
