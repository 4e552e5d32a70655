//! Clicks, drags and keys at random.

use egui_kittest::kittest::{NodeT, by};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::editor::commands::entries;

const WINDOW: [f32; 2] = [1280.0, 720.0];

fn somewhere(window: &Window, dice: &mut Pcg32) -> Pos2 {
    let anywhere = Pos2::new(dice.random_range(0.0..WINDOW[0]), dice.random_range(0.0..WINDOW[1]));
    if dice.random_ratio(1, 3) {
        return anywhere;
    }
    // Most points are on nothing, so most go to a widget.
    let widgets = window
        .harness
        .query_all(by().predicate(|node| node.label().is_some() && node.bounding_box().is_some()));
    let centres: Vec<_> =
        widgets.filter(|it| !it.accesskit_node().is_disabled()).map(|it| it.rect().center()).collect();
    centres.choose(dice).copied().filter(|it| it.is_finite()).unwrap_or(anywhere)
}

fn act(window: &mut Window, dice: &mut Pcg32) {
    let shortcuts: Vec<_> = entries().flat_map(|it| it.1.keys).collect();
    match dice.random_range(0..20) {
        0..12 => {
            let from = somewhere(window, dice);
            let is_drag = dice.random_ratio(1, 4);
            let to = from
                + if is_drag {
                    [0, 1].map(|_| dice.random_range(-60.0..60.0)).into()
                } else {
                    eframe::egui::Vec2::ZERO
                };
            let button =
                if dice.random_ratio(1, 8) { PointerButton::Secondary } else { PointerButton::Primary };
            window.harness.hover_at(from);
            window.button(from, button, true);
            is_drag.then(|| window.harness.hover_at(to));
            window.button(to, button, false);
        }
        12..17 => {
            let keys = shortcuts.choose(dice).unwrap();
            window.harness.key_press_modifiers(keys.modifiers, keys.logical_key);
        }
        17 => window
            .harness
            .event(Event::Text((*["", "0", "-1", "3", "던전", "@", "a/b"].choose(dice).unwrap()).into())),
        _ => window.harness.key_press(
            *[Key::Escape, Key::Escape, Key::Enter, Key::Tab, Key::Backspace].choose(dice).unwrap(),
        ),
    }
    window.harness.step();
    // It would go on to make 120 levels, however large.
    let state = &mut window.harness.state_mut().state;
    state.browser.take_if(|_| state.recipe.settings.values().any(|&value| value > 20));
    while !window.editor().tasks.is_idle() {
        std::thread::sleep(std::time::Duration::from_millis(1));
        window.harness.state_mut().settle();
    }
}

#[test]
fn ten_thousand_random_clicks_and_keys_leave_a_project_that_saves_and_opens() {
    let seed = std::env::var("WARREN_MONKEY_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut dice, mut revisions) = (Pcg32::seed_from_u64(seed), std::collections::HashSet::new());
    for _ in 0..10 {
        let mut window = Window::start(Harness::builder().with_size(WINDOW), tempfile::tempdir().unwrap());
        for _ in 0..1000 {
            act(&mut window, &mut dice);
            revisions.insert(window.document().revision());
        }
        let path = window.path("a.warren");
        crate::formats::save(window.document(), &window.editor().art.sheets, &path).unwrap();
        crate::formats::open(&path, None).unwrap();
    }
    assert!(revisions.len() > 200, "only {} edits were made", revisions.len());
}
