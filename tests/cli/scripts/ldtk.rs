//! A script sees an LDtk project as LDtk shows it.

use serde_json::json;

use crate::Folder;

const PROJECT: &str = "foreign/game.ldtk";

/// The layer `Fine` has a value with no identifier, and `Rock` one with the identifier that `Fine` has too.
fn ldtk_folder() -> Folder {
    let folder = Folder::new();
    folder.write(PROJECT, include_str!("../../fixtures/foreign/metadata.ldtk"));
    folder.write("v1/art/sheet.png", include_bytes!("../../fixtures/v1/art/sheet.png"));
    folder.edit_json(PROJECT, |project| {
        let values = project["defs"]["layers"][1]["intGridValues"].as_array_mut().unwrap();
        values.push(json!({"value": 7, "identifier": null, "color": "#000000"}));
        values.push(json!({"value": 8, "identifier": "walls", "color": "#000000"}));
    });
    folder
}

#[test]
fn layers_are_ldtks_own_from_the_bottom_up() {
    let text = r#"print(level.layers.map(|layer| `${layer.name}:${layer.kind}:${layer.width}`));
        let rock = level.layer("Rock");
        print([rock.terrain(0, 2), rock.terrain(2, 2), rock.tile(7, 2).id, rock.tile(0, 1).flip_x, rock.tile(3, 0)]);"#;
    let expected =
        r#"["Rock:terrain:8", "Fine:terrain:15", "Things:entities:15"]|["walls", (), 3, true, ()]"#;
    assert_eq!(ldtk_folder().script(PROJECT, text), expected);
}

#[test]
fn a_value_goes_by_its_identifier_or_else_by_its_number() {
    let folder = ldtk_folder();
    let text = r#"let fine = level.layer("Fine");
        fine.set_terrain(0, 0, "7"); fine.set_terrain(1, 0, 7); fine.set_terrain(2, 0, "walls"); fine.set_terrain(11, 3, ());"#;
    folder.script(PROJECT, text);
    let text = r#"let fine = level.layer("Fine"); print([fine.terrain(0, 0), fine.terrain(1, 0), fine.terrain(2, 0), fine.terrain(11, 3)]);"#;
    assert_eq!(folder.script(PROJECT, text), r#"["7", "7", "walls", ()]"#);
    folder.script_fails(
        PROJECT,
        r#"level.layer("Rock").set_terrain(0, 0, "spikes")"#,
        &["Rock", "spikes", "walls"],
    );
}

#[test]
fn an_entitys_position_is_its_pivot() {
    let folder = ldtk_folder();
    assert_eq!(
        folder.script(PROJECT, "print(level.entities)"),
        "[Player at (12, 16), Sign at (35, 8), Post at (55, 8)]"
    );
    folder.script(
        PROJECT,
        r#"level.entities[0].x += 8; level.entities[1].kind = "Player"; level.add_entity("Post", 3, 4);"#,
    );
    let saved = folder.json(PROJECT);
    let entities = saved["levels"][0]["layerInstances"][0]["entityInstances"].as_array().unwrap();
    let places: Vec<_> = entities.iter().map(|entity| entity["px"].clone()).collect();
    assert_eq!(json!(places), json!([[20, 16], [35, 8], [55, 8], [3, 4]]));
}

#[test]
fn a_field_that_is_null_is_nothing() {
    let folder = ldtk_folder();
    let read = r#"print(level.entities[0]["mood"] ?? "null")"#;
    assert_eq!(folder.script(PROJECT, read), "Cross");
    folder.script(PROJECT, r#"level.entities[0]["mood"] = ()"#);
    assert_eq!(folder.script(PROJECT, read), "null");
    folder.script_fails(PROJECT, r#"level.entities[0].name = "a""#, &["text field \"name\""]);
}
