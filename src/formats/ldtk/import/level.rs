//! One LDtk level: its size, fields, layers and background.

use serde_json::Value;

use super::fields::FieldReader;
use super::importer::Importer;
use super::stored_tiles::ImportedLevel;
use crate::error::{Context, Result, error};
use crate::formats::ldtk::iid::level_id;
use crate::formats::ldtk::metadata::{BackgroundMetadata, LevelMetadata, LevelOrigin};
use crate::formats::ldtk::schema::{self, Background};
use crate::grid::{Pixel, PixelSize, Size, ensure_level_size};
use crate::project::{ImageLayer, Layer, LayerContent, Level};

impl Importer<'_> {
    pub fn level(
        &mut self,
        file: schema::Level,
        origin: LevelOrigin,
        position: Pixel,
    ) -> Result<ImportedLevel> {
        let size = Size::new(self.cells_covering(file.px_wid), self.cells_covering(file.px_hei));
        ensure_level_size(size)?;
        let name = &origin.name;
        let id = level_id(file.rest.get("iid").and_then(Value::as_str).unwrap_or(name));
        let mut level =
            Level { id, position, cell_size: self.cell_size, open_ground: true, ..Level::new(name, size) };
        level.validate_measures()?;
        level.exact_size = Some(PixelSize::new(file.px_wid as i32, file.px_hei as i32));
        let reader = FieldReader { folder: self.folder, tilesets: &self.tilesets };
        level.fields = reader.values(&file.field_instances, &self.defs.level_fields, 1.0, &mut self.report);

        let entities = file.layer_instances.iter().flatten().flat_map(|layer| &layer.entity_instances);
        let mut fields = entities.flat_map(|entity| &entity.field_instances).chain(&file.field_instances);
        self.has_field_uids &= fields.all(|field| field.def_uid.is_some());

        let mut metadata = LevelMetadata::new(file.rest, origin);
        metadata.settings.shift_remove("__neighbours");
        metadata.settings.shift_remove("__header__");
        metadata.settings.insert("pxWid".into(), file.px_wid.into());
        metadata.settings.insert("pxHei".into(), file.px_hei.into());
        if metadata.settings.get("worldDepth").is_some_and(|depth| *depth != 0) {
            self.report.note("levels at several depths lie on one plane here, where they may overlap");
        }

        let mut rule_tiles = Vec::new();
        // LDtk lists the top layer first.
        for instance in file.layer_instances.unwrap_or_default().into_iter().rev() {
            let uid = instance.layer_def_uid;
            let def = self.layer_def(Some(uid)).ok_or_else(|| error!("there is no layer with uid {uid}"))?;
            let stored = self
                .add_layer(def, &instance, &file.field_instances, &mut level, &mut metadata)
                .within(|| format!("layer \"{}\"", def.identifier))?;
            if let Some(stored) = stored {
                rule_tiles.push((def.identifier.clone(), stored));
            }
            level.validate_count()?;
        }
        if let (Some(image), Some(background)) = (&file.bg_rel_path, &file.background) {
            let layer = self.background_layer(image, background, &level, &metadata)?;
            level.layers.insert(0, layer);
        }
        level.tell_entities_apart();
        self.metadata.set_level(id, metadata);
        level.validate()?;
        Ok(ImportedLevel { level, rule_tiles })
    }

    fn cells_covering(&self, pixels: u32) -> i32 {
        pixels.div_ceil(self.cell_size.width as u32).min(i32::MAX as u32) as i32
    }

    fn background_layer(
        &mut self,
        image: &str,
        background: &Background,
        level: &Level,
        metadata: &LevelMetadata,
    ) -> Result<Layer> {
        let (picture, size) = self.tilesets.background(image, background, self.folder, &mut self.report)?;
        let mut settings = metadata.settings.clone();
        settings.retain(|key, _| ["bgPos", "bgPivotX", "bgPivotY"].contains(&key.as_str()));
        let size = size.map(PixelSize::to_array);
        self.metadata.set_background(picture, BackgroundMetadata { file: image.into(), settings, size });
        let repeats = metadata.settings.get("bgPos").is_some_and(|mode| mode == "Repeat");
        let content = LayerContent::Image(ImageLayer { picture: Some(picture), repeat: [repeats; 2] });
        let name = level.unused_layer_name("background");
        let mut layer = Layer::new(level.unused_layer_id(&name), name, content);
        layer.style.offset = background.top_left_px.map(|pixels| i32::from(pixels as i16)).into();
        Ok(layer)
    }
}
