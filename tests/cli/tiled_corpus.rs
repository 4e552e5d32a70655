//! Real Tiled maps go through a project and come back as Tiled draws them.

use std::path::Path;

use rayon::prelude::*;

use crate::{Folder, assert_alike, assert_drawn_alike, corpus};

/// A row of the corpus's `maps.tsv`.
struct CorpusMap {
    file: String,
    format: String,
    features: String,
    notes: String,
}

fn corpus_maps() -> Vec<CorpusMap> {
    let table = std::fs::read_to_string(corpus("maps.tsv")).unwrap();
    let mut maps = Vec::new();
    for line in table.lines().filter(|line| line.starts_with("tiled/")) {
        let columns: Vec<_> = line.split('\t').collect();
        maps.push(CorpusMap {
            file: columns[0].into(),
            format: columns[1].into(),
            features: columns[4].into(),
            notes: columns[6].into(),
        });
    }
    maps
}

/// Whether Tiled's picture of a map has outlines of objects, which Warren's never has.
fn is_drawn_with_outlines(map: &Path) -> bool {
    let read = tiled::Loader::new().load_tmx_map(map).unwrap();
    let mut layers: Vec<_> = read.layers().collect();
    while let Some(layer) = layers.pop() {
        if let Some(group) = layer.as_group_layer() {
            layers.extend(group.layers());
        }
        if let Some(objects) = layer.as_object_layer()
            && objects.objects().any(|object| object.get_tile().is_none())
        {
            return true;
        }
    }
    // Tiled 1.8's rasterizer cannot read XML templates, and draws their instances as boxes.
    std::fs::read_to_string(map).unwrap().contains(" template=")
}

fn assert_comes_back(map: &CorpusMap) {
    let folder = Folder::new();
    let source = corpus(&map.file);
    let import = format!("convert {} -o a.warren", source.display());

    let opening = folder.run(&import);
    assert_eq!(opening.status, 0, "{}", opening.errors);
    // Warren adjusts a map to a sheet whose width has changed, as Tiled's editor does. The rasterizer does not.
    if opening.errors.contains("each tile keeps its picture") {
        return;
    }
    // The rasterizer reads no repeats from JSON, so such a map is compared with JSON.
    let ignores_repeats = map.features.contains("repeat") && map.format.starts_with("tmj");
    let export = if ignores_repeats { "a.tmj" } else { "a.tmx" };
    for output in ["a.tmx", export, "a.png"] {
        folder.ok(&format!("convert a.warren -o {output}"));
    }
    let original = folder.rasterize(source.to_str().unwrap());
    assert_alike(&map.file, &original, &folder.rasterize(export), 0);

    let is_reference =
        !is_drawn_with_outlines(&folder.path("a.tmx")) && !map.notes.contains("not a valid reference");
    if is_reference {
        // Qt filters stretched tiles in fixed point.
        let tolerance = if map.features.contains("tile-objects") { 8 } else { 3 };
        assert_drawn_alike(&format!("{} as PNG", map.file), &original, &folder.image("a.png"), tolerance);
    }
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn every_map_of_the_corpus_comes_back_as_tiled_draws_it() {
    let maps = corpus_maps();
    assert!(maps.len() >= 56);
    maps.par_iter().for_each(assert_comes_back);
}
