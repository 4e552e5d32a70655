//! `merge`, `diff` and `git`, on the three kinds of project.

mod any_edits;
mod comparing;
mod merging;
mod repository;

use image::{Rgba, RgbaImage};

use crate::{Folder, Run};

const EXTENSIONS: [&str; 4] = ["warren", "tmx", "tmj", "ldtk"];

/// A level of 8×6 cells with a layer for tiles, and three things that are told apart by their tags.
const SET_UP: &str = r#"
    let art = project.add_tileset("Art", "art.png", 16, 16);
    let hand = level.add_layer("Hand");
    hand.set_tile(0, 0, art.tile(1));
    hand.set_tile(7, 5, art.tile(2));
    let kind = project.add_kind("Thing");
    kind.define_field("tag", "");
    kind.define_field("hp", 0);
    kind.define_field("link", (), "reference");
    let things = level.add_layer("Things", "entities");
    for number in 0..3 {
        let thing = things.add_entity("Thing", 16 * number, 16);
        thing["tag"] = `old${number}`;
        thing["hp"] = 1;
    }
"#;

/// What the scripts of the two sides may use.
const PRELUDE: &str = r#"
    fn thing(level, tag) {
        for entity in level.layer("Things").entities {
            if entity["tag"] == tag { return entity; }
        }
    }
    let hand = level.layer("Hand");
    let things = level.layer("Things");
    let art = project.tileset("Art");
"#;

/// A project in `game.EXT`, with a copy in `base.EXT`.
struct Team {
    folder: Folder,
    extension: &'static str,
    /// What each script begins with.
    prelude: &'static str,
}

impl Team {
    fn new(extension: &'static str) -> Self {
        let folder = Folder::new();
        for (name, red) in [("art", 1), ("ours", 2), ("theirs", 3)] {
            folder
                .write_image(&format!("{name}.png"), &RgbaImage::from_pixel(64, 64, Rgba([red, 9, 9, 255])));
        }
        folder.write("in.txt", "########\n#......#\n#......#\n#......#\n#......#\n########\n");
        folder.ok(&format!("convert in.txt --rules classic -o game.{extension}"));
        let team = Self { folder, extension, prelude: PRELUDE };
        team.folder.write("script.rhai", SET_UP);
        team.folder.ok(&format!("script game.{extension} script.rhai"));
        team.copy("game", "base");
        team
    }

    fn file(&self, stem: &str) -> String {
        format!("{stem}.{}", self.extension)
    }

    fn copy(&self, from: &str, to: &str) {
        self.folder.write(&self.file(to), self.folder.bytes(&self.file(from)));
    }

    /// Runs a script on `game.EXT`, and returns what it prints.
    #[track_caller]
    fn script(&self, script: &str) -> String {
        self.folder.write("script.rhai", format!("{}{script}", self.prelude));
        self.folder.ok(&format!("script {} script.rhai", self.file("game")))
    }

    /// Edits the base, and keeps the result under another name too.
    #[track_caller]
    fn branch(&self, stem: &str, script: &str) {
        self.copy("base", "game");
        self.script(script);
        self.copy("game", stem);
    }

    /// Merges `ours.EXT` and `theirs.EXT` into `game.EXT`.
    fn merge(&self) -> Run {
        let [base, ours, theirs, game] = ["base", "ours", "theirs", "game"].map(|stem| self.file(stem));
        self.folder.run(&format!("merge {base} {ours} {theirs} --name {game} -o {game}"))
    }

    #[track_caller]
    fn merge_edits(&self, ours: &str, theirs: &str) -> Run {
        self.branch("ours", ours);
        self.branch("theirs", theirs);
        self.merge()
    }
}
