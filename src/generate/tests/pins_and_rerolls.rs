use super::*;
use crate::grid::{Rect, Size};
use crate::id::Id;
use crate::project::{Edit, Entity, ROOM};
use crate::testing::{classic, paint};

fn first_level(name: &str, seed: u64) -> Document {
    document_of(&generate(&recipe(name, seed, &[]), &stock()).unwrap())
}

fn reroll(document: &mut Document, recipe: &Recipe, selection: Option<Rect>) {
    let base = Base::of(document, selection);
    let outcome =
        Job { recipe, stock: &stock(), base: Some(&base), progress: &Progress::default() }.run().unwrap();
    document.step(&Edit::Generate(outcome.generated.into()));
}

fn excerpt(document: &Document, keep: impl Fn(Cell) -> bool) -> Vec<u8> {
    let text = text_of(document).replace('\n', "");
    document
        .level()
        .size
        .rect()
        .cells()
        .zip(text.bytes())
        .filter(|(cell, _)| keep(*cell))
        .map(|(_, symbol)| symbol)
        .collect()
}

fn kinds_of(document: &Document) -> Vec<&'static str> {
    problems_of(document).iter().map(|problem| problem.kind).collect()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_pinned_room_and_painted_ground_stay_and_are_joined(
        generator in 0..4_usize, seed in 0..1_000_000_u64, room in 0..9_usize, x in 3..40, y in 3..40,
    ) {
        let name = GENERATORS[generator].name;
        let mut document = first_level(name, seed);
        let (pin, patch) = (document.level().plan.rooms[room], Rect::at(Cell::new(x, y), Size::new(3, 2)));
        document.step(&Edit::SetPins(vec![pin]));
        let is_new = |cell: &Cell| document.level().ground().get(*cell) == 0 && !pin.grown(1).contains(*cell);
        let painted: Vec<_> = patch.cells().filter(is_new).collect();
        document.step(&paint(painted.clone(), ROOM));
        let before = excerpt(&document, |cell| pin.contains(cell));
        reroll(&mut document, &recipe(name, seed + 1, &[]), None);
        let (text, problems) = (text_of(&document), kinds_of(&document));
        prop_assert!(before == excerpt(&document, |cell| pin.contains(cell)), "{pin:?}\n{text}");
        prop_assert!(painted.iter().all(|&cell| document.level().ground().get(cell) == ROOM));
        let fault = judge(&text).err();
        prop_assert!(fault.is_none() && problems.is_empty(), "{fault:?} {problems:?} {pin:?} {patch:?}\n{text}");
    }

    #[test]
    fn a_selection_is_made_anew_with_no_way_round_a_lock(
        generator in 0..4_usize, seed in 0..1_000_000_u64, x in 0..30, y in 0..30, side in 9..30,
    ) {
        let name = GENERATORS[generator].name;
        let mut document = first_level(name, seed);
        let selection = Rect::at(Cell::new(x, y), Size::square(side)).intersection(document.level().size.rect());
        let before = excerpt(&document, |cell| !selection.contains(cell));
        let keys = judge(&text_of(&document)).unwrap().keys_needed;
        reroll(&mut document, &recipe(name, seed + 1, &[]), Some(selection));
        let text = text_of(&document);
        prop_assert!(before == excerpt(&document, |cell| !selection.contains(cell)), "{selection:?}\n{text}");
        let verdict = judge(&text).map(|verdict| verdict.keys_needed);
        prop_assert!(verdict == Ok(keys), "{verdict:?} {selection:?}\n{text}");
    }
}

#[test]
fn no_hallway_ends_at_a_pinned_prop() {
    let mut document = first_level("keys", 608_975);
    document.step(&Edit::SetPins(vec![document.level().plan.rooms[0]]));
    for seed in 608_976..608_990 {
        reroll(&mut document, &recipe("keys", seed, &[]), None);
        judge(&text_of(&document)).unwrap();
    }
}

#[test]
fn a_moved_start_is_hand_work_and_the_next_layout_joins_it() {
    for name in ["rooms", "keys"] {
        let mut document = first_level(name, 1);
        let start = document
            .level()
            .entities()
            .find(|entity| entity.kind == kinds::START)
            .unwrap()
            .clone()
            .moved(Cell::new(1, 0));
        document.step(&Edit::put_entity(start.clone()));
        for seed in 2..12 {
            reroll(&mut document, &recipe(name, seed, &[]), None);
            assert_eq!(Survey::of(document.project(), document.level()).start, Some(start.cell()));
            judge(&text_of(&document)).unwrap();
        }
    }
}

#[test]
fn what_a_reroll_strands_is_listed_and_its_remedy_clears_it() {
    let mut document = classic("@....>");
    let (layer, skull) =
        (document.level().layers[1].id, document.project().rules.slot_tile("skull").unwrap());
    document.step(&Edit::PaintTiles { layer, cells: vec![Cell::new(1, 0)], paint: skull.into() });
    document.step(&Edit::put_entity(Entity::new(Id(9), kinds::TREASURE, Cell::new(2, 0))));
    reroll(&mut document, &recipe("rooms", 1, &[]), None);
    assert_eq!(kinds_of(&document), ["entity-in-wall", "stranded-tiles"]);
    problems_of(&document).into_iter().for_each(|problem| document.step(&problem.remedy.unwrap()));
    assert_eq!(kinds_of(&document), [""; 0]);
}

#[test]
fn each_problem_is_found_and_the_critical_path_fetches_only_the_keys_it_needs() {
    let cases: [(&str, &[&str]); 6] = [
        ("@aA>", &[]),
        ("..", &["no-start", "no-exit"]),
        ("@>#.", &["unreachable-ground"]),
        (">@Aa", &["key-behind-door", "unreachable-ground"]),
        ("@B>", &["no-key", "exit-unreachable", "unreachable-ground"]),
        (
            "a%@A>@",
            &[
                "key-unreachable",
                "exit-unreachable",
                "unreachable-ground",
                "unreachable-ground",
                "second-start",
            ],
        ),
    ];
    for (terrain, expected) in cases {
        assert_eq!(kinds_of(&classic(terrain)), expected, "{terrain}");
    }
    let document = classic("c..a.@A.b.B>");
    let path = Survey::of(document.project(), document.level()).critical_path().unwrap();
    assert_eq!(path.iter().map(|cell| cell.x).collect::<Vec<_>>(), [5, 4, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
}

#[test]
fn a_cancelled_run_stops() {
    let progress = Progress::default();
    progress.cancel();
    for generator in GENERATORS {
        let outcome =
            Job { recipe: &recipe(generator.name, 1, &[]), stock: &stock(), base: None, progress: &progress }
                .run();
        assert_eq!(outcome.err().unwrap().to_string(), "generating was cancelled");
    }
}

#[test]
fn a_linked_start_and_exit_go_where_a_reroll_puts_them_and_keep_their_link() {
    use crate::field::{Field, Reference};
    use crate::project::kinds::{EXIT, START};
    let find = |document: &Document, kind: &str| {
        document.level().entities().find(|it| it.kind == kind).unwrap().clone()
    };
    for name in ["rooms", "bsp", "caves", "keys"] {
        let mut document = first_level(name, 1);
        let (start, mut exit) = (find(&document, START), find(&document, EXIT));
        let to = Reference { level: document.level().id, entity: start.id };
        exit.fields.insert("to".into(), Field::Reference(Some(to)));
        document.step(&Edit::put_entity(exit.clone()));
        reroll(&mut document, &recipe(name, 2, &[]), None);
        assert_eq!(text_of(&document), text_of(&first_level(name, 2)), "{name}");
        assert_eq!(
            (find(&document, START).id, find(&document, EXIT).fields),
            (start.id, exit.fields.clone())
        );

        let beside = find(&document, START).cell() + Cell::new(1, 0);
        document.step(&Edit::put_entity(Entity::new(Id(5), EXIT, beside)));
        reroll(&mut document, &recipe(name, 3, &[]), None);
        let linked = document.level().entity(exit.id).unwrap();
        assert_ne!(document.level().ground().get(linked.cell()), 0, "{name}: it outlasts a second exit");
    }
}
