//! The state that the parts of one description share. The other files here add the steps to it.

use super::atlas::Atlas;
use super::defaults::Defaults;
use super::uids::Uids;
use crate::error::Result;
use crate::formats::ldtk::identifier::{IdentifierStyle, Name};
use crate::formats::ldtk::metadata::Metadata;
use crate::formats::ldtk::version::Version;
use crate::formats::shared::{Members, Report};
use crate::project::{Level, Project, TiledLevel};

pub struct Exporter<'a> {
    pub project: &'a Project,
    pub metadata: &'a Metadata,
    /// The version whose shapes are written.
    pub version: Version,
    pub defaults: Defaults,
    pub uids: Uids,
    pub atlas: Atlas<'a>,
    pub report: Report,
    /// A level that the caller has tiled already.
    pub tiled: Option<&'a TiledLevel>,
    has_changed_a_name: bool,
}

impl<'a> Exporter<'a> {
    pub fn new(
        project: &'a Project,
        metadata: &'a Metadata,
        version: Version,
        mut uids: Uids,
        atlas: Atlas<'a>,
    ) -> Result<Self> {
        uids.avoid_rules_of(project);
        let defaults = Defaults::load()?;
        let report = Report::default();
        Ok(Self {
            project,
            metadata,
            version,
            defaults,
            uids,
            atlas,
            report,
            tiled: None,
            has_changed_a_name: false,
        })
    }

    /// Whether the project is described for the file that it was read from.
    pub fn is_in_place(&self) -> bool {
        self.atlas.is_in_place
    }

    pub fn level_settings(&self, level: &Level) -> Option<&'a Members> {
        Some(&self.metadata.level(level.id)?.settings)
    }

    /// Identifiers in the project's style.
    pub fn identifiers(&mut self, names: Vec<Name>) -> Vec<String> {
        self.identifiers_in(self.metadata.identifier_style(), names)
    }

    /// In its own file, an imported identifier stays even if LDtk would not have made it.
    pub fn identifiers_in(&mut self, style: IdentifierStyle, mut names: Vec<Name>) -> Vec<String> {
        if !self.is_in_place() {
            for name in &mut names {
                name.imported = name.imported.filter(|&imported| style.clean(imported) == imported);
            }
        }
        let identifiers = style.identifiers(&names);
        let mut pairs = names.iter().zip(&identifiers);
        if !self.has_changed_a_name
            && let Some((name, identifier)) =
                pairs.find(|(name, identifier)| name.imported.is_none() && name.text != *identifier)
        {
            self.has_changed_a_name = true;
            self.report
                .note(format!("names become LDtk's identifiers, such as {identifier} for \"{}\"", name.text));
        }
        identifiers
    }
}
