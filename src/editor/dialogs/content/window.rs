//! Lays the window out, and sends each change on as a new recipe.

use eframe::egui::{self, ScrollArea, Ui};

use super::{ground, spawns};
use crate::editor::controls::labelled_command;
use crate::editor::model::{Command, Context, GeneratorAction};
use crate::editor::ui::widgets;
use crate::project::{Content, Part, Recipe};

pub fn show(context: &egui::Context, cx: &Context) {
    let settings = &cx.workspace.generator;
    if !settings.shows_content {
        return;
    }
    let mut content = settings.recipe.content.clone();
    let mut is_open = true;
    let window =
        widgets::window(context, "Your game's things").open(&mut is_open).default_size([330.0, 760.0]);
    window.show(context, |ui| {
        ui.horizontal(|ui| labelled_command(ui, cx, Command::GenerateNewLevel));
        if let Some(refusal) = &settings.refusal {
            widgets::warning(ui, refusal);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            // An example brings its own ground.
            if settings.recipe.example.is_none() {
                ground::terrains(ui, cx, &mut content.terrains);
            }
            parts(ui, cx, &mut content);
            spawns::tables(ui, cx, &mut content.spawns);
            ground::room_terrains(ui, cx, &mut content.room_terrains);
        });
    });
    if content != settings.recipe.content {
        cx.emit(GeneratorAction::SetRecipe(Box::new(Recipe { content, ..settings.recipe.clone() })));
    }
    if !is_open {
        cx.emit(Command::ShowContent);
    }
}

/// Which kind is placed as the start, the exit, a key, a door or stairs.
#[derive(Clone, PartialEq)]
enum Casting {
    Usual,
    Nobody,
    Kind(String),
}

fn parts(ui: &mut Ui, cx: &Context, content: &mut Content) {
    widgets::section(ui, "The way through", |_| {});
    for part in Part::ALL {
        let mut casting = content
            .parts
            .get(&part)
            .map_or(Casting::Usual, |kind| kind.clone().map_or(Casting::Nobody, Casting::Kind));
        let options =
            [Casting::Usual, Casting::Nobody].into_iter().chain(spawns::kind_names(cx).map(Casting::Kind));
        let label = |casting: &Casting| match casting {
            Casting::Usual if part == Part::Stairs && content.kind_of(Part::Exit).is_some() => {
                "as the exit".into()
            }
            Casting::Usual => "Warren's".into(),
            Casting::Nobody => "place none".into(),
            Casting::Kind(name) => name.clone(),
        };
        widgets::row(
            ui,
            &widgets::capitalised(part.name()),
            "Checks and Play then know this kind as such",
            |ui| {
                widgets::choice(
                    ui,
                    &format!("Kind of the {}", part.name()),
                    ui.available_width(),
                    &mut casting,
                    options,
                    label,
                );
            },
        );
        match casting {
            Casting::Usual => content.parts.remove(&part),
            Casting::Nobody => content.parts.insert(part, None),
            Casting::Kind(name) => content.parts.insert(part, Some(name)),
        };
    }
}
