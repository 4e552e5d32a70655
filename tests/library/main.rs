//! The library, used as a game uses it. This file has the helpers that all of the tests share.
#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod changes;
mod describing;
mod drawing;
mod loading;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use warren::{Files, Map};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const PROJECT_EXTENSIONS: [&str; 7] = ["warren", "tmx", "tmj", "world", "tiled-project", "ldtk", "txt"];

/// The bytes of files, by their paths.
type Contents = BTreeMap<String, Vec<u8>>;

fn contents_of(folder: impl AsRef<Path>) -> Contents {
    let mut contents = Contents::new();
    for entry in WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let name = entry.path().strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/");
        contents.insert(name, std::fs::read(entry.path()).unwrap());
    }
    contents
}

fn projects_in(contents: &Contents) -> impl Iterator<Item = &str> {
    let is_project = |name: &&str| PROJECT_EXTENSIONS.contains(&name.rsplit('.').next().unwrap());
    contents.keys().map(String::as_str).filter(is_project)
}

fn fixtures() -> Files {
    Files::from_bytes(contents_of(FIXTURES))
}

fn fixture(path: &str) -> Map {
    Map::open_in(&fixtures(), path).unwrap()
}

fn levels_of(map: &Map) -> impl Iterator<Item = Map> {
    (0..map.level_count()).map(|index| map.level(index).unwrap())
}

/// A Tiled map of 4×2 cells, with the team's tileset.
fn tiled_map(body: &str) -> Map {
    let text = format!(
        r#"<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">
            <tileset firstgid="1" source="team/sheet.tsx"/>{body}</map>"#
    );
    let mut contents = contents_of(FIXTURES);
    contents.insert("a.tmx".into(), text.into());
    Map::open_in(&Files::from_bytes(contents), "a.tmx").unwrap()
}

fn corpus_folders() -> [PathBuf; 2] {
    let corpus = std::env::var_os("WARREN_CORPUS").expect("WARREN_CORPUS names the corpus folder");
    ["ldtk", "tiled"].map(|name| Path::new(&corpus).canonicalize().unwrap().join(name))
}
