// Generates dungeons of growing size, and exports each to the folder "generated" as a Tiled map and a picture.
// Running it again makes the same levels afresh, under any hand work on them.

for floor in 1..=3 {
    let name = `Floor ${floor}`;
    let level = project.level(name) ?? project.add_level(name);
    level.generate("rooms", floor, #{ rooms: 4 + 3 * floor });

    // A project from another editor may have no rules that tile a dungeon.
    if !level.layers.some(|layer| layer.name == "floor") {
        level.add_rules("keep");
    }

    level.export_to("generated/{level}.tmx");
    level.export_to("generated/{level}.png");
    print(`${name}: ${level.width}×${level.height} cells, ${level.entities.len()} entities`);
}
