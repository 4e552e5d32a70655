//! Asking for a file in a dialog, and what is done with the answer.

use std::path::PathBuf;

use super::editor::Editor;
use super::file_tasks::{FilePurpose, FileTask, Leaving, SaveTarget};
use crate::audio::SOUND_EXTENSIONS;
use crate::editor::dialogs::{Browsed, FileBrowser};
use crate::editor::model::{FileAction, FileToLoad};
use crate::editor::services::{FileRequest, Host, OpenSource, OtherVersion, SideFile};
use crate::formats::{self, dot, native};
use crate::tileset::IMAGE_EXTENSIONS;

impl Editor {
    pub(super) fn on_file(&mut self, action: FileAction) {
        match action {
            FileAction::NewProject(grid) => self.confirm(Leaving::NewEmpty(grid)),
            FileAction::Open(path) => self.confirm(Leaving::Open(Some(path))),
            FileAction::OpenExample(text) => self.confirm(Leaving::Example(text)),
            FileAction::Dropped(path) => {
                let cell_size = self.open.level().cell_size;
                self.open.services.loader.load_dropped(&self.workers, path, cell_size);
            }
            FileAction::Choose(purpose) => self.choose_file(FilePurpose::Load(purpose)),
            FileAction::ChooseFor(control) => self.choose_file(FilePurpose::Field(control)),
            FileAction::AddImageLayer(path) => self.load(FileToLoad::ImageLayer, path),
        }
    }

    pub(super) fn choose_file(&mut self, purpose: FilePurpose) {
        let mut request = self.request_for(&purpose);
        request.folder = self.open.file.folder().map(PathBuf::from).or_else(|| std::env::current_dir().ok());
        let host: &mut dyn Host = self.host.as_mut();
        let host = (!self.preferences.uses_own_file_dialog).then_some(host);
        self.files.dialog.open(&self.workers, host, request, purpose);
    }

    pub(super) fn show_file_browser(&mut self) {
        let Some(request) = self.files.dialog.own_request() else { return };
        let browser = self.views.file_browser.get_or_insert_with(|| FileBrowser::new(request.clone()));
        let Some(answer) = browser.show(self.workers.context()) else { return };
        self.views.file_browser = None;
        if let (Some(purpose), Browsed::Chosen(path)) = (self.files.dialog.close(), answer) {
            self.use_chosen_file(purpose, path);
        }
    }

    fn request_for(&self, purpose: &FilePurpose) -> FileRequest {
        let project = self.open.project();
        match purpose {
            FilePurpose::Open { .. } => to_read("Open", formats::OPENED),
            FilePurpose::Load(purpose) => to_load(purpose),
            FilePurpose::Compare => to_read("Compare with", formats::OPENED),
            FilePurpose::Field(_) => to_read("Choose a file", &[]),
            FilePurpose::Save { .. } => to_write("Save", &self.open.file.stem(), "warren"),
            FilePurpose::Export { format, .. } => {
                to_write("Export", &self.export_stem(*format), format.extension())
            }
            FilePurpose::SaveRules => {
                to_write("Save rules", &formats::file_name_from(&project.rules.name), "json")
            }
            FilePurpose::SavePreset => {
                to_write("Save preset", &self.open.workspace.generator.recipe.generator, "json")
            }
            FilePurpose::SaveGraph(_) => {
                to_write("Save room graph", &self.open.file.stem(), dot::EXTENSIONS[0])
            }
            FilePurpose::SaveRun(_) => to_write("Save run", &self.open.file.stem(), native::RUN_EXTENSION),
        }
    }

    pub(super) fn use_chosen_file(&mut self, purpose: FilePurpose, path: PathBuf) {
        match purpose {
            FilePurpose::Open { agreed_revision } => {
                self.files.opener.start(&self.workers, OpenSource::File(path), agreed_revision);
            }
            FilePurpose::Load(purpose) => self.load(purpose, path),
            FilePurpose::Compare => self.compare_with(OtherVersion::File(path)),
            FilePurpose::Field(control) => {
                self.egui().data_mut(|data| data.insert_temp(control, path));
                self.egui().request_repaint();
            }
            FilePurpose::Save { then } => {
                self.files.tasks.push_back(FileTask::Save { target: SaveTarget::Chosen(path), then });
            }
            FilePurpose::Export { level, .. } => self.export_to(path, level),
            FilePurpose::SaveRules => {
                let mut look = self.open.project().look(self.open.level());
                look.rules.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
                self.write_side_file(SideFile::Rules(Box::new(look)), path);
            }
            FilePurpose::SavePreset => {
                let preset = native::Preset::of(&self.open.workspace.generator.recipe, self.open.project());
                self.write_side_file(SideFile::Preset(Box::new(preset)), path);
            }
            FilePurpose::SaveGraph(graph) => self.write_side_file(SideFile::RoomGraph(graph), path),
            FilePurpose::SaveRun(run) => self.write_side_file(SideFile::Run(run), path),
        }
    }

    fn load(&mut self, purpose: FileToLoad, path: PathBuf) {
        let cell_size = self.open.level().cell_size;
        self.open.services.loader.load(&self.workers, purpose, path, cell_size);
    }

    fn write_side_file(&mut self, contents: SideFile, path: PathBuf) {
        let mut guard = self.open.guard();
        // A Tiled map may be a .json file too, so the project's own file is protected even from its own extension.
        if let Some(origin) = &self.open.file.sources.origin {
            guard.protect_input(origin);
        }
        self.files.side_files.write(&self.workers, contents, path, guard);
    }
}

fn to_load(purpose: &FileToLoad) -> FileRequest {
    match purpose {
        FileToLoad::Tileset => to_read("Load tileset", IMAGE_EXTENSIONS),
        FileToLoad::ReplacementImage { .. } => to_read("Replace image", IMAGE_EXTENSIONS),
        FileToLoad::MissingImage(_) => to_read("Find the image", IMAGE_EXTENSIONS),
        FileToLoad::ImageLayer => to_read("Add image layer", IMAGE_EXTENSIONS),
        FileToLoad::AutotileSheet => to_read("Autotile sheet", &["png"]),
        FileToLoad::Rules => to_read("Load rules", &["json"]),
        FileToLoad::Preset => to_read("Load preset", &["json"]),
        FileToLoad::RoomGraph => to_read("Load room graph", &dot::EXTENSIONS),
        FileToLoad::Run => to_read("Open run", &[native::RUN_EXTENSION]),
        FileToLoad::Sound(_) => to_read("Choose a sound", SOUND_EXTENSIONS),
    }
}

fn to_read(title: &str, extensions: &[&'static str]) -> FileRequest {
    FileRequest { title: title.into(), extensions: extensions.into(), folder: None, save_as: None }
}

fn to_write(title: &str, stem: &str, extension: &'static str) -> FileRequest {
    FileRequest { save_as: Some(format!("{stem}.{extension}")), ..to_read(title, &[extension]) }
}
