//! Loads, generates, tiles and digs, and prints a digest of each result. `scripts/wasm-check` runs it natively and as
//! WebAssembly, and the two must print the same.

use std::fmt::Debug;

use warren::{Error, Files, Map, Preset, Rules};

macro_rules! fixtures {
    ($($name:literal),+ $(,)?) => {
        [$(($name, include_bytes!(concat!("../fixtures/", $name)).as_slice())),+]
    };
}

const PROJECTS: [&str; 12] = [
    "classic/terrain.txt",
    "v3/everything.warren",
    "v3/fields.warren",
    "v3/grids.warren",
    "team/village.tmx",
    "team/village.tmj",
    "companion/map.tmx",
    "cases/two-maps.world",
    "cases/classes/game.tiled-project",
    "cases/map-as-image.tmx",
    "foreign/metadata.ldtk",
    "foreign/game.ldtk",
];
/// Each preset, with the rules that tile it.
const GENERATORS: [(&str, &str); 10] = [
    ("rooms", "keep"),
    ("bsp", "classic"),
    ("caves", "cave"),
    ("keys", "crypt"),
    ("graph", "keep"),
    ("example", "keep"),
    ("floors", "keep"),
    ("lair", "cave"),
    ("platforms", "cliffs"),
    ("v3/preset.json", "v3/rules.json"),
];

fn files() -> Files {
    Files::from_bytes(fixtures![
        "classic/terrain.txt",
        "v1/art/sheet.png",
        "v3/everything.warren",
        "v3/fields.warren",
        "v3/grids.warren",
        "v3/preset.json",
        "v3/rules.json",
        "team/village.tmx",
        "team/village.tmj",
        "team/sheet.tsx",
        "team/sheet.tsj",
        "team/props.tsx",
        "team/torch.tx",
        "companion/map.tmx",
        "companion/map.tmx.warren",
        "companion/classic.tsx",
        "companion/ground.tsx",
        "companion/sprites.tsx",
        "companion/ground.png",
        "companion/classic-c1e8c9fa-16x16.png",
        "companion/sprites-88a0543c-16x16.png",
        "cases/two-maps.world",
        "cases/plain.tmx",
        "cases/objects.tmx",
        "cases/map-as-image.tmx",
        "cases/classes/game.tiled-project",
        "cases/classes/door.tmx",
        "cases/sheet.png",
        "cases/large.png",
        "foreign/metadata.ldtk",
        "foreign/game.ldtk",
    ])
}

fn main() {
    // On the web, a panic's message would be lost.
    std::panic::set_hook(Box::new(|panic| print(&panic.to_string())));
    if let Err(problem) = report() {
        panic!("{problem}");
    }
}

fn report() -> Result<(), Error> {
    let files = files();
    for path in PROJECTS {
        let project = Map::open_in(&files, path)?;
        for index in 0..project.level_count() {
            report_map(&format!("{path} level {index}"), &mut project.level(index)?)?;
        }
    }
    for (name, rules) in GENERATORS {
        let preset = Preset::load_in(&files, name)?;
        let rules = Rules::load_in(&files, rules)?;
        for seed in [1, u64::MAX] {
            report_map(&format!("{name} seed {seed}"), &mut preset.generate(seed)?.tile(&rules)?)?;
        }
    }
    // A level of this size is tiled on several threads, where there are any.
    let large = Preset::load("caves")?.with("width", 160)?.with("height", 160)?;
    let mut map = large.generate(1)?.tile(&Rules::load("classic")?)?;
    report_map("a large level", &mut map)?;
    map.add_level(&Preset::load("rooms")?, 5)?;
    report_map("an added level", &mut map)?;

    print(&format!("{:?}", Map::open_in(&files, "maps/../absent.tmx").err()));
    print(&format!("a file that is not on the disk opens: {}", Map::open("absent.tmx").is_ok()));
    for path in ["absent/a.warren", "absent/a.tmx", "absent/a.ldtk"] {
        print(&format!("{path} is saved: {}", map.save(path).is_ok()));
    }
    Ok(())
}

fn report_map(title: &str, map: &mut Map) -> Result<(), Error> {
    let mut sprites = Vec::new();
    for layer in map.all_layers() {
        sprites.extend(map.sprites(&layer.name)?.iter().map(|sprite| (sprite.picture, sprite.corners())));
    }
    let pixels: Vec<_> = map.images().iter().map(|image| image.rgba().map(digest_of_bytes)).collect();
    let objects = map.objects();
    print(&format!(
        "{title}: {} sprites {}, {} objects {}, images {}, collision {}, definitions {}",
        sprites.len(),
        digest(&sprites),
        objects.len(),
        digest(&objects),
        digest(&pixels),
        digest(&map.solid_cells()),
        digest(&(map.levels(), map.kinds(), map.tilesets(), map.warnings())),
    ));
    let terrain = map.terrains().remove(0).name;
    let diagonal = (0..map.width()).map(|along| (along, along));
    let changes = map.change_terrain(diagonal, Some(&terrain))?;
    print(&format!("{title}, dug: {} changes {}", changes.tiles.len(), digest(&changes)));
    Ok(())
}

fn digest(value: &impl Debug) -> String {
    digest_of_bytes(format!("{value:?}").as_bytes())
}

fn digest_of_bytes(bytes: &[u8]) -> String {
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    format!("{:08x}", checksum.sum())
}

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "every import of a WebAssembly module is declared so")]
fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn print_line(start: *const u8, length: usize);
    }
    print_line(line.as_ptr(), line.len());
}
