//! The terrain brushes of a project's Wang sets. Each is made when it is first needed.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::id::TilesetId;
use crate::paint::wang::{WangBrush, WangInk};
use crate::project::Project;
use crate::tileset::Tileset;

#[derive(Default)]
pub struct Brushes {
    /// The tilesets that the rest was made from.
    tilesets: Arc<Vec<Tileset>>,
    colours: Vec<(WangInk, String)>,
    by_ink: HashMap<(TilesetId, usize, u8), Rc<WangBrush>>,
}

impl Brushes {
    /// Every colour of every set, with its name.
    pub fn colours(&mut self, project: &Project) -> &[(WangInk, String)] {
        self.follow(project);
        &self.colours
    }

    pub fn get(&mut self, project: &Project, ink: WangInk) -> Option<Rc<WangBrush>> {
        self.follow(project);
        let key = (ink.tileset, ink.set, ink.colour);
        if let Some(brush) = self.by_ink.get(&key) {
            return Some(brush.clone());
        }
        let brush = Rc::new(WangBrush::new(project, ink)?);
        self.by_ink.insert(key, brush.clone());
        Some(brush)
    }

    fn follow(&mut self, project: &Project) {
        if !Arc::ptr_eq(&self.tilesets, &project.tilesets) {
            let colours = WangInk::all(project).into_iter().filter_map(|ink| Some((ink, ink.name(project)?)));
            *self = Self {
                tilesets: project.tilesets.clone(),
                colours: colours.collect(),
                by_ink: HashMap::new(),
            };
        }
    }
}
