//! Opening, saving and exporting, and the question that guards unsaved work.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, ViewportCommand};

use super::host::FileRequest;
use super::panels::{Dialog, TilesetDialog};
use super::state::State;
use super::{Editor, Request, widgets};
use crate::error::{Context, Result, ensure};
use crate::formats::{self, Bundle, Format, native};
use crate::project::{Document, Edit};

const CHOOSING: &str = "Waiting for the file dialog";
const EXPORTING: &str = "Exporting";

/// Something that would discard the open project.
#[derive(Clone, Debug)]
pub enum Question {
    New,
    /// Without a file, a dialog asks for one.
    Open(Option<PathBuf>),
    Quit,
}

pub fn read(path: &Path) -> Result<Document> {
    Document::new(formats::open(path, None)?, 0).in_file(path)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    formats::ensure_extension(path, extension).is_ok()
}

/// Some dialogs do not add the extension, and so cannot have asked about replacing the file that has it.
fn with_extension(path: PathBuf, extension: &str) -> Result<PathBuf> {
    if has_extension(&path, extension) {
        return Ok(path);
    }
    let path = path.with_added_extension(extension);
    ensure!(!path.exists(), "{} exists; to replace it, choose it by its full name", path.display());
    Ok(path)
}

impl Editor {
    pub(super) fn file_stem(&self) -> String {
        self.path
            .as_deref()
            .and_then(Path::file_stem)
            .map_or("Untitled".into(), |stem| stem.to_string_lossy().into())
    }

    /// `save_as` is the stem of the name to offer; `None` opens.
    pub(super) fn choose_file(
        &mut self,
        title: &str,
        extensions: &[&'static str],
        save_as: Option<String>,
        then: impl FnOnce(&mut Self, PathBuf) -> Result<()> + Send + 'static,
    ) {
        if self.tasks.is_running(CHOOSING) {
            return;
        }
        let added = save_as.as_ref().map(|_| extensions[0]);
        let answer = self.host.ask_for_file(FileRequest {
            title: title.into(),
            extensions: extensions.into(),
            folder: self
                .path
                .as_deref()
                .and_then(Path::parent)
                .map(Into::into)
                .or(std::env::current_dir().ok()),
            save_as: save_as.map(|stem| format!("{stem}.{}", extensions[0])),
        });
        self.tasks.spawn(
            CHOOSING,
            || Ok(answer()),
            move |editor, path| match (path, added) {
                (None, _) => Ok(()),
                (Some(path), None) => then(editor, formats::absolute(&path)?),
                (Some(path), Some(extension)) => {
                    then(editor, formats::absolute(&with_extension(path, extension)?)?)
                }
            },
        );
    }

    pub(super) fn show_document(&mut self, document: Document, path: Option<PathBuf>) -> Result<()> {
        // A text terrain is not saved over: it cannot hold a project.
        self.path = path
            .filter(|path| has_extension(path, "warren"))
            .as_deref()
            .map(formats::absolute)
            .transpose()?;
        self.state = State::new(&document)?;
        (self.document, self.session) = (document, None);
        self.art = super::Art::default();
        self.tasks.stop_generating();
        self.viewport.fit();
        Ok(())
    }

    pub(super) fn confirm(&mut self, question: Question) -> Result<()> {
        if self.document.is_modified() {
            self.question = Some(question);
            return Ok(());
        }
        self.go_ahead(question)
    }

    fn go_ahead(&mut self, question: Question) -> Result<()> {
        let agreed = self.document.revision();
        match question {
            Question::New => self.show_document(super::first_document()?, None)?,
            Question::Open(None) => {
                self.choose_file("Open", &["warren", "txt"], None, move |editor, path| {
                    editor.open(path, agreed);
                    Ok(())
                })
            }
            Question::Open(Some(path)) => self.open(path, agreed),
            Question::Quit => {
                ensure!(
                    !self.tasks.is_running(EXPORTING),
                    "an export is still being written; quit when it is done"
                );
                self.may_close = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        Ok(())
    }

    /// `agreed` is the revision that the designer was ready to leave; work done since then is asked about again.
    fn open(&mut self, path: PathBuf, agreed: u64) {
        let work = move || read(&path).map(|document| (document, path));
        self.tasks.spawn("Opening", work, move |editor, (document, path)| {
            if editor.document.revision() == agreed {
                editor.show_document(document, Some(path))
            } else {
                editor.confirm(Question::Open(Some(path)))
            }
        });
    }

    pub(super) fn save(&mut self, then: Option<Question>) -> Result<()> {
        let Some(path) = self.path.clone() else {
            self.save_as(then);
            return Ok(());
        };
        self.save_to(path, then)
    }

    pub(super) fn save_as(&mut self, then: Option<Question>) {
        self.choose_file("Save", &["warren"], Some(self.file_stem()), |editor, path| {
            editor.save_to(path, then)
        });
    }

    fn save_to(&mut self, path: PathBuf, then: Option<Question>) -> Result<()> {
        formats::save(&self.document, &self.art.sheets, &path)?;
        self.document.mark_saved();
        self.toasts.info(format!("Saved {}", path.display()));
        self.path = Some(path);
        then.map_or(Ok(()), |question| self.go_ahead(question))
    }

    pub(super) fn export(&mut self, format: Format) {
        self.choose_file("Export", &[format.extension()], Some(self.file_stem()), |editor, path| {
            let (document, sheets) = (editor.document.snapshot(), editor.art.sheets.clone());
            let work = move || formats::save(&document, &sheets, &path).map(|warnings| (path, warnings));
            editor.tasks.spawn(EXPORTING, work, |editor, (path, warnings)| {
                editor.toasts.info(format!("Exported {}", path.display()));
                warnings.into_iter().for_each(|warning| editor.toasts.error(warning));
                Ok(())
            });
            Ok(())
        });
    }

    pub(super) fn load_tileset(&mut self) {
        self.choose_file("Load tileset", &["png"], None, |editor, path| editor.offer_tileset(&path));
    }

    fn offer_tileset(&mut self, path: &Path) -> Result<()> {
        self.state.dialog =
            Some(Dialog::Tileset(TilesetDialog::for_image(path, self.document.level().cell_size)?));
        Ok(())
    }

    pub(super) fn load_rules(&mut self) {
        self.choose_file("Load rules", &["json"], None, |editor, path| editor.adopt(&path));
    }

    /// A built-in name or a file.
    pub(super) fn adopt(&mut self, rules: &Path) -> Result<()> {
        self.document.apply(&Edit::Adopt(Arc::new(native::load_look(rules)?))).in_file(rules)?;
        self.state.show_longest_list(&self.document);
        (self.state.tileset, self.state.layer) = (None, None);
        Ok(())
    }

    pub(super) fn save_rules(&mut self) {
        let name = formats::file_name_from(&self.document.project().rules.name);
        self.choose_file("Save rules", &["json"], Some(name), |editor, path| {
            let mut look = editor.document.project().look(editor.document.level());
            look.rules.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            Bundle::single(&path, native::write_look(&look, &path)?).write()?;
            editor.toasts.info(format!("Saved {}", path.display()));
            Ok(())
        });
    }

    /// Takes up the close button and dropped files.
    pub(super) fn watch_window(&mut self) {
        if self.context.input(|input| input.viewport().close_requested()) && !self.may_close {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.requests.push(Request::Command(super::Command::Quit));
        }
        if let Some(path) =
            self.context.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()))
        {
            self.view().later(move |editor| match () {
                () if has_extension(&path, "png") => editor.offer_tileset(&formats::absolute(&path)?),
                () if has_extension(&path, "json") => editor.adopt(&path),
                () => editor.confirm(Question::Open(Some(path))),
            });
        }
    }

    pub(super) fn ask_question(&mut self) {
        let Some(question) = self.question.clone() else { return };
        let context = self.context.clone();
        let modal = widgets::modal(&context, "Save your changes?", |ui| {
            ui.label(format!("{} has changes that are not saved.", self.file_stem()));
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                let save = widgets::primary(ui, "Save changes").clicked();
                let discard = ui.button("Discard").clicked();
                if save || discard {
                    self.view().later(move |editor| {
                        if save { editor.save(Some(question)) } else { editor.go_ahead(question) }
                    });
                }
                ui.add(egui::Button::new("Cancel")).clicked() || save || discard
            })
            .inner
        });
        if modal.should_close() || modal.inner {
            self.question = None;
        }
    }
}
