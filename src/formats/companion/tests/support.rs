//! A folder of Tiled's files that is edited in Warren and by a colleague.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::formats::demo_kinds::kinds_for_generated;
use crate::formats::in_place::Source;
use crate::formats::{Sources, native, open_with_report, save};
use crate::generate::generate;
use crate::grid::{Cell, Size};
use crate::id::RuleId;
use crate::project::{Edit, Layer, Level, LevelEdit, Project, ROOM, Recipe, TiledLevel};
use crate::rules::{self, Output, Rule, RuleEdit, RuleList};
use crate::testing::{look, paint};
use crate::tileset::{Sheets, Tile};

const TILESET: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ground" tilewidth="16" tileheight="16" tilecount="16" columns="4">
 <image source="ground.png" width="64" height="64"/>
</tileset>
"#;

pub const MAP: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="4" height="3" tilewidth="16" tileheight="16" infinite="0" nextlayerid="3" nextobjectid="3">
 <tileset firstgid="1" source="ground.tsx"/>
 <layer id="1" name="paths" width="4" height="3">
  <data encoding="csv">
1,2,0,0,
0,3,0,0,
0,0,0,4
</data>
 </layer>
 <objectgroup id="2" name="things">
  <object id="1" name="gate" type="zone" x="16" y="0" width="32" height="16">
   <properties>
    <property name="cost" type="int" value="3"/>
   </properties>
  </object>
  <object id="2" gid="5" x="0" y="48" width="16" height="16"/>
 </objectgroup>
</map>
"#;

const WORLD: &str = r#"{
    "maps": [
        {
            "fileName": "map.tmx",
            "height": 48,
            "width": 64,
            "x": 0,
            "y": 0
        },
        {
            "fileName": "other.tmx",
            "height": 48,
            "width": 64,
            "x": 640,
            "y": 0
        }
    ],
    "onlyShowAdjacentMaps": false,
    "type": "world"
}
"#;

pub const TILED_PROJECT: &str = r#"{
    "folders": [
        "."
    ],
    "propertyTypes": [
    ]
}
"#;

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// It has `map.tmx`, `other.tmx`, `all.world` and their tileset.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in
            [("ground.tsx", TILESET), ("map.tmx", MAP), ("other.tmx", MAP), ("all.world", WORLD)]
        {
            folder.write(name, text);
        }
        let pixel = |x: u32, y: u32| image::Rgba([x as u8 * 4, y as u8 * 4, 90, 255]);
        image::RgbaImage::from_fn(64, 64, pixel).save(folder.path("ground.png")).unwrap();
        folder
    }

    /// It also has `game.ldtk`, with a tile layer, an entity layer, and an `IntGrid` that has a rule.
    pub fn with_ldtk_project() -> Self {
        let folder = Self::new();
        let mut session = folder.open("map.tmx");
        let slot = session.project.rules.slots.id_for("path");
        let rule = Rule {
            mask: Rule::CENTRE_BIT,
            matches: Rule::CENTRE_BIT,
            outputs: vec![Output::new("lawn", Cell::ZERO, slot)],
            ..Rule::new(RuleId(500), "lawn")
        };
        let list = RuleList { rules: vec![Arc::new(rule)], ..RuleList::new("lawn", rules::Source::main()) };
        session.edit_level(LevelEdit::EnsureLayer("lawn".into()));
        session.edit_level(paint([Cell::new(2, 1), Cell::new(3, 1)], ROOM));
        let add_slot = RuleEdit::AddSlot { id: slot, name: "path".into() };
        let bind_slot = RuleEdit::BindSlot { id: slot, tile: Some(session.ground_tile(1)) };
        session.edit(&Edit::Several(vec![add_slot.into(), bind_slot.into(), RuleEdit::AddList(list).into()]));
        let sheets = Sheets::load(&session.project.tilesets);
        save(&session.tiled(), &sheets, &folder.path("game.ldtk"), &Sources::default()).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        assert!(text.contains(old), "{name} has no {old}:\n{text}");
        self.write(name, &text.replace(old, new));
    }

    /// The bytes of each file, by its name.
    pub fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        let paths = std::fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
        let name_of = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
        paths
            .filter(|path| path.is_file())
            .map(|path| (name_of(&path), std::fs::read(path).unwrap()))
            .collect()
    }

    pub fn companions(&self) -> Vec<String> {
        self.contents().into_keys().filter(|name| name.contains(".warren")).collect()
    }

    pub fn open(&self, name: &str) -> Session {
        let opened = open_with_report(&self.path(name), None).unwrap();
        Session { project: opened.project, source: opened.source.unwrap(), warnings: opened.warnings }
    }

    /// Edits a map as one who does not have Warren would: its companion is neither read nor written.
    pub fn as_colleague(&self, name: &str, edit: impl FnOnce(&mut Session)) {
        let companion = self.path(&format!("{name}.warren"));
        std::fs::rename(&companion, self.path("away")).unwrap();
        let mut session = self.open(name);
        edit(&mut session);
        session.save();
        std::fs::rename(self.path("away"), companion).unwrap();
    }
}

pub struct Session {
    pub project: Project,
    pub source: Source,
    pub warnings: Vec<String>,
}

impl Session {
    pub fn edit(&mut self, edit: &Edit) {
        self.project = self.project.edited(edit).unwrap();
    }

    /// Edits the first level.
    pub fn edit_level(&mut self, edit: LevelEdit) {
        self.edit(&edit.in_level(self.level().id));
    }

    pub fn level(&self) -> &Level {
        &self.project.levels[0]
    }

    pub fn layer(&self, name: &str) -> &Layer {
        self.level().layer_named(name).unwrap_or_else(|| panic!("there is no layer {name}"))
    }

    pub fn tiled(&self) -> TiledLevel {
        TiledLevel::new(self.project.clone(), 0).unwrap()
    }

    /// A tile of the tileset that the maps came with.
    pub fn ground_tile(&self, column: i32) -> Tile {
        let tileset =
            self.project.tilesets.iter().find(|tileset| tileset.name.eq_ignore_ascii_case("ground")).unwrap();
        Tile::new(tileset.id, Cell::new(column, 2))
    }

    /// Adopts a look, and generates the first level with the default preset.
    pub fn generate_dungeon(&mut self, look_name: &str, seed: u64) {
        self.edit(&Edit::Adopt(Arc::new(look(look_name))));
        let preset = native::default_preset().unwrap();
        let recipe = Recipe { seed, ..preset.recipe.clone() };
        let generated = generate(&recipe, &native::catalogue_of(&self.project).unwrap()).unwrap();
        let kinds = kinds_for_generated(&self.project, self.level(), &generated.entities).unwrap();
        self.edit(&Edit::Several(kinds));
        self.edit_level(LevelEdit::Generate(generated.into()));
        assert!(!self.level().size.fits_in(Size::square(16)));
    }

    /// Returns the names of the files that were written or removed.
    pub fn save(&mut self) -> Vec<String> {
        let saved = self.source.save(&self.project).unwrap();
        self.source = saved.source;
        saved.files.iter().map(|path| path.file_name().unwrap().to_string_lossy().into_owned()).collect()
    }
}
