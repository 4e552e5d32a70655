//! The art, sound and presets built into the binary, so that it runs from any folder.

/// Makes a table of names and contents from files in one folder.
macro_rules! embed {
    ($include:ident, $folder:literal, $extension:literal, $($name:literal),+) => {
        &[$(($name, $include!(concat!("../", $folder, "/", $name, $extension)))),+]
    };
}

/// Projects refer to these by name, so a tile on them never moves.
pub const IMAGES: &[(&str, &[u8])] = embed!(
    include_bytes,
    "assets",
    ".png",
    "keep",
    "classic",
    "cave",
    "sprites",
    "automap",
    "crypt",
    "crypt_tall",
    "isles",
    "isles_tall",
    "cliffs",
    "gadgets"
);
/// These images keep their size whatever the cells' is.
pub const ART_FOR_OTHER_GRIDS: [&str; 4] = ["crypt", "crypt_tall", "isles", "isles_tall"];
pub const SOUNDS: &[(&str, &[u8])] = embed!(
    include_bytes,
    "assets",
    ".wav",
    "music",
    "step",
    "jump",
    "swing",
    "hit",
    "slain",
    "hurt",
    "death",
    "pickup",
    "door",
    "spikes",
    "bounce",
    "win"
);
/// The first is the default.
pub const RULE_SETS: &[(&str, &str)] =
    embed!(include_str, "presets/rules", ".json", "keep", "classic", "cave", "crypt", "isles", "cliffs");
/// The first is the default.
pub const GENERATORS: &[(&str, &str)] = embed!(
    include_str,
    "presets/generators",
    ".json",
    "rooms",
    "bsp",
    "caves",
    "keys",
    "graph",
    "example",
    "floors",
    "lair",
    "platforms"
);
pub const EXAMPLES: &[(&str, &str)] = embed!(
    include_str,
    "presets/examples",
    ".warren",
    "Three floors",
    "Crystal cave",
    "Old crypt",
    "Green isles",
    "First rules",
    "Drawn castle",
    "More of the same",
    "Haunted library",
    "Deep floors",
    "Gadgets"
);
pub const ICON: &[u8] = include_bytes!("../assets/icon.png");
pub const TEMPLATES: &str = include_str!("../presets/templates.json");
pub const ENTITY_KINDS: &str = include_str!("../presets/entities.json");

pub fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let &(_, contents) = table.iter().find(|&&(own_name, _)| own_name == name)?;
    Some(contents)
}

/// The names in a table, joined with commas for a message.
pub fn names<T>(table: &[(&str, T)]) -> String {
    let names: Vec<_> = table.iter().map(|&(name, _)| name).collect();
    names.join(", ")
}
