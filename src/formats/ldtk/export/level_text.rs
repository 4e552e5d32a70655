//! The text of a whole level, and of a whole layer instance. Their long lists never become JSON values.

use serde_json::Value;

use super::description::Description;
use super::instance::{Slot, old_int_grid};
use crate::error::Result;
use crate::formats::ldtk::layout::Layout;
use crate::formats::shared::{Contents, Members};

impl Description<'_> {
    /// A level that has a file of its own starts with a `header`.
    pub fn level_text(
        &mut self,
        index: usize,
        header: Option<Value>,
        layout: &Layout,
        indentation: &str,
    ) -> Result<Contents> {
        let mut members: Members = header.into_iter().map(|header| ("__header__".into(), header)).collect();
        members.extend(self.level_head(index)?);
        let list_indentation = layout.deeper(indentation);
        let mut instances = Vec::new();
        for slot in self.slots_of(index) {
            instances.push(self.instance_text(slot, layout, &layout.deeper(&list_indentation))?);
        }
        Ok(layout.object(
            &members,
            vec![("layerInstances", layout.list(instances, &list_indentation))],
            indentation,
        ))
    }

    /// What the project's file says of a level that has a file of its own.
    pub fn stub_text(
        &mut self,
        index: usize,
        file: &str,
        layout: &Layout,
        indentation: &str,
    ) -> Result<String> {
        let mut members = self.level_head(index)?;
        members.insert("externalRelPath".into(), file.into());
        Ok(layout.object(&members, Vec::new(), indentation))
    }

    pub fn instance_text(&mut self, slot: Slot, layout: &Layout, indentation: &str) -> Result<Contents> {
        let inner = layout.deeper(indentation);
        let mut head = self.instance_head(slot);
        let cells = self.cells(slot);
        if head.contains_key("intGrid") {
            head.insert("intGrid".into(), old_int_grid(&cells.values));
        }
        let mut entities = Vec::new();
        for entity in self.entities(slot).iter() {
            entities.push(layout.value("", &self.entity_instance(slot, entity)?, &layout.deeper(&inner)));
        }
        let tiles = match cells.tiles {
            Some(tiles) => tiles.into_text(layout, &inner),
            None => layout.tiles(&[], &inner).into(),
        };
        let written = vec![
            ("intGridCsv", layout.int_grid(&cells.values, cells.columns, &inner).into()),
            (cells.tiles_key, tiles),
            ("entityInstances", layout.list(entities, &inner).into()),
        ];
        Ok(layout.object(&head, written, indentation))
    }
}
