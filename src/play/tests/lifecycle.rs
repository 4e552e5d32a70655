//! Tests of the order of phases and of components.

use super::play;
use crate::play::Sound;
use crate::play::component_type::{ComponentType, in_dependency_order};

#[test]
fn the_phases_run_in_order_and_stopping_releases_everything() {
    let mut game = play("@oaA>", "none:3");
    game.stop();
    let mut phases: Vec<_> =
        game.lifecycle().iter().map(|(line, _)| line.split(' ').next().unwrap()).collect();
    phases.dedup();
    let expected = "EngineInit GameInstanceInit LoadMap OnRegister InitGame PreInitializeComponents InitializeComponent \
        PostInitializeComponents Login PlayerState Possess PostLogin BeginPlay StartPlay Tick EndPlay";
    assert_eq!(phases.join(" "), expected);
    assert_eq!(game.world.len(), 0);
    assert_eq!(game.take_sounds().last(), Some(&Sound::StopMusic));
}

/// Sorts components, each given by its name and its needs. Returns their names run together, or the error.
fn order(components: &[(&'static str, &'static [&'static str])]) -> String {
    let components: Vec<_> = components
        .iter()
        .map(|&(name, needs)| ComponentType::new(name, "", |_, _| {}).needing(needs))
        .collect();
    match in_dependency_order(&components) {
        Ok(order) => order.iter().map(|component| component.name).collect(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn components_are_ordered_by_their_needs_and_a_cycle_is_named() {
    assert_eq!(order(&[("A", &["C"]), ("B", &[]), ("C", &["B"])]), "BCA");
    assert_eq!(order(&[("A", &["B"]), ("B", &["A"])]), "components depend on each other in a cycle: A, B");
    assert_eq!(order(&[("A", &["Z"])]), "component A depends on Z, which does not exist");
}
