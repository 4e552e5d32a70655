//! The questions that guard work: before leaving it, after a crash, and when its file has changed.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Ui, ViewportCommand};

use super::autosave::Slot;
use super::exporting::{EXPORTING, Job};
use super::files::read;
use super::watch::fingerprint;
use super::{Editor, widgets};
use crate::error::{Result, ensure};
use crate::formats::native;
use crate::project::{Document, Project};

/// Something that would discard the open project.
pub enum Leaving {
    New,
    NewEmpty,
    /// The text of a built-in project.
    Example(&'static str),
    /// Without a file, a dialog asks for one.
    Open(Option<PathBuf>),
    Recover(Slot),
    Quit,
}

pub enum Notice {
    Unsaved(Leaving),
    /// What a crash left behind.
    Abandoned(Vec<Slot>),
    /// The project as its file now has it, with the file's fingerprint.
    Changed(Box<Project>, Option<u64>),
    /// Saving would replace a file that has changed.
    Overwrite(Option<Leaving>),
    /// An export would replace files that are not as this project last wrote them.
    ExportOver(Box<Job>, Vec<PathBuf>),
}

const SAVE: &str = "Save changes";
const DISCARD: &str = "Discard";
const RELOAD: &str = "Reload";
const SAVE_ELSEWHERE: &str = "Save elsewhere…";
const REPLACE: &str = "Replace it";
const RECOVER: &str = "Recover";
const DELETE: &str = "Delete for good";

/// The first is the one that loses nothing.
fn choices(ui: &mut Ui, labels: &[&'static str]) -> Option<&'static str> {
    let button =
        |ui: &mut Ui, label| if label == labels[0] { widgets::primary(ui, label) } else { ui.button(label) };
    ui.horizontal(|ui| labels.iter().copied().filter(|&label| button(ui, label).clicked()).last()).inner
}

impl Editor {
    pub(super) fn confirm(&mut self, leaving: Leaving) -> Result<()> {
        if self.document.is_modified() {
            self.notice = Some(Notice::Unsaved(leaving));
            return Ok(());
        }
        self.go_ahead(leaving)
    }

    pub(super) fn go_ahead(&mut self, leaving: Leaving) -> Result<()> {
        let agreed = self.document.revision();
        match leaving {
            Leaving::New => self.show_document(super::first_document()?, None)?,
            Leaving::Example(text) => {
                self.show_document(Document::new(native::parse_project(text, Path::new(""))?, 0)?, None)?
            }
            Leaving::NewEmpty => self.show_empty_project()?,
            Leaving::Open(None) => {
                self.choose_file("Open", crate::formats::OPENED, None, move |editor, path| {
                    editor.open(path, agreed);
                    Ok(())
                })
            }
            Leaving::Open(Some(path)) => self.open(path, agreed),
            Leaving::Recover(slot) => self.recover(slot)?,
            Leaving::Quit => {
                ensure!(
                    !self.tasks.is_running(EXPORTING) && self.waiting_exports.is_empty(),
                    "an export is still being written; quit when it is done"
                );
                self.may_close = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        Ok(())
    }

    fn recover(&mut self, slot: Slot) -> Result<()> {
        let (path, fingerprint) = slot.origin();
        self.show_document(read(&slot.project())?.1, path)?;
        self.document.mark_unsaved();
        self.on_disk = fingerprint;
        self.autosave.take_over(slot);
        self.toasts.info("Recovered. Save to keep it.".into());
        Ok(())
    }

    /// Returns whether there is any.
    pub(super) fn offer_recovery(&mut self) -> bool {
        let slots = Slot::abandoned(&self.host.data_folder());
        self.notice = (!slots.is_empty()).then_some(Notice::Abandoned(slots));
        self.notice.is_some()
    }

    pub(super) fn ask_question(&mut self) {
        let Some(notice) = self.notice.take() else { return };
        let mut name = self.file_stem();
        let (title, text, labels): (_, _, &[_]) = match &notice {
            Notice::Abandoned(_) => return self.ask_about_abandoned(notice),
            Notice::Unsaved(_) => {
                ("Save your changes?", "has changes that are not saved.", &[SAVE, DISCARD, "Cancel"])
            }
            Notice::Changed(..) => (
                "The file has changed",
                "was changed by another program, and has unsaved changes here. Reloading can be undone.",
                &["Keep mine", RELOAD],
            ),
            Notice::Overwrite(_) => (
                "Replace the file?",
                "has changed on the disk since it was opened.",
                &[SAVE_ELSEWHERE, REPLACE, "Cancel"],
            ),
            Notice::ExportOver(_, files) => {
                let more =
                    if files.len() > 1 { format!(", like {} more,", files.len() - 1) } else { String::new() };
                name = format!(
                    "{}{more}",
                    files[0].canonicalize().unwrap_or_else(|_| files[0].clone()).display()
                );
                (
                    "Export over it?",
                    "is not as this project last exported it. Its changes would be lost.",
                    &["Cancel", REPLACE],
                )
            }
        };
        let modal = widgets::modal(&self.context, title, |ui| {
            ui.set_max_width(400.0);
            ui.label(format!("{name} {text}"));
            ui.add_space(8.0);
            choices(ui, labels)
        });
        match modal.inner {
            Some(answer) => self.view().later(move |editor| editor.answer(notice, answer)),
            None if modal.should_close() => {}
            None => self.notice = Some(notice),
        }
    }

    fn answer(&mut self, notice: Notice, answer: &str) -> Result<()> {
        match (notice, answer) {
            (Notice::Unsaved(leaving), SAVE) => self.save(Some(leaving))?,
            (Notice::Unsaved(leaving), DISCARD) => self.go_ahead(leaving)?,
            (Notice::Changed(project, found), RELOAD) => self.reload(*project, found)?,
            (Notice::Changed(_, found), _) => self.on_disk = found,
            (Notice::Overwrite(then), SAVE_ELSEWHERE) => self.save_as(then),
            (Notice::Overwrite(then), REPLACE) => {
                self.on_disk = self.path.as_deref().and_then(fingerprint);
                self.save(then)?;
            }
            (Notice::ExportOver(mut job, files), REPLACE) => {
                job.agreed.extend(files);
                self.queue_export(*job);
            }
            _ => {}
        }
        Ok(())
    }

    fn ask_about_abandoned(&mut self, notice: Notice) {
        let Notice::Abandoned(mut slots) = notice else { return };
        let modal = widgets::modal(&self.context, "Recover your work?", |ui| {
            ui.set_width(440.0);
            ui.label("Warren stopped before this was saved.");
            let rows = |ui: &mut Ui| {
                let answers =
                    slots.iter().map(|slot| ui.push_id(slot.project(), |ui| slot_row(ui, slot)).inner);
                answers.enumerate().filter_map(|(index, answer)| Some((index, answer?))).last()
            };
            let answer = egui::ScrollArea::vertical().max_height(300.0).show(ui, rows).inner;
            ui.separator();
            (answer, ui.button("Later").on_hover_text("It stays under File, Recover work").clicked())
        });
        if let (Some((index, answer)), _) = modal.inner {
            let slot = slots.remove(index);
            if answer == RECOVER {
                return self.view().later(|editor| editor.confirm(Leaving::Recover(slot)));
            }
            self.toasts.report(slot.remove());
        }
        if !slots.is_empty() && !modal.inner.1 && !modal.should_close() {
            self.notice = Some(Notice::Abandoned(slots));
        }
    }
}

fn slot_row(ui: &mut Ui, slot: &Slot) -> Option<&'static str> {
    ui.separator();
    ui.add(
        egui::Label::new(
            slot.origin().0.map_or("A project that was never saved".into(), |it| it.display().to_string()),
        )
        .wrap(),
    );
    let minutes = slot.written().and_then(|when| when.elapsed().ok()).unwrap_or_default().as_secs() / 60;
    let age = match minutes {
        0..2 => "a moment".into(),
        2..120 => format!("{minutes} minutes"),
        120..2880 => format!("{} hours", minutes / 60),
        _ => format!("{} days", minutes / 1440),
    };
    widgets::hint(ui, format!("As it was {age} ago"));
    ui.horizontal(|ui| {
        let recovered = widgets::primary(ui, RECOVER).clicked().then_some(RECOVER);
        // In a menu, so that a double click cannot take the next row's work too.
        recovered
            .or(ui.menu_button("Delete…", |ui| ui.button(DELETE).clicked().then_some(DELETE)).inner.flatten())
    })
    .inner
}
