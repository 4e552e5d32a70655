// Replaces one tile with another on every layer of every level. A flipped tile stays flipped.
// Set these three first. The ids are those that Tiled or LDtk shows.
let tileset_name = project.tilesets[0].name;
let old_id = 0;
let new_id = 1;

let total = 0;
for level in project.levels {
    // A map that embeds its tileset has one of its own.
    let tileset = level.tileset(tileset_name);
    let count = 0;
    for layer in level.layers {
        if layer.kind == "tiles" {
            count += layer.replace_tile(tileset.tile(old_id), tileset.tile(new_id));
        }
    }
    if count > 0 {
        print(`${level.name}: ${count}`);
    }
    total += count;
}
print(`Replaced tile ${old_id} of ${tileset_name} with ${new_id} on ${total} cell(s).`);
