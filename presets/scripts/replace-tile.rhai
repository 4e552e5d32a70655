// Replaces one tile with another on every layer of every level. A flipped tile stays flipped.
// To pick a tileset by its name, write: project.tileset("dungeon")

let tileset = project.tilesets[0];
let old_tile = tileset.tile(0);
let new_tile = tileset.tile(1);

let total = 0;
for level in project.levels {
    let count = 0;
    for layer in level.layers {
        if layer.kind == "tiles" {
            count += layer.replace_tile(old_tile, new_tile);
        }
    }
    if count > 0 {
        print(`${level.name}: ${count}`);
    }
    total += count;
}
print(`Replaced ${old_tile} with ${new_tile} on ${total} cell(s).`);
