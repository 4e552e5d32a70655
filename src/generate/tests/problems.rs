//! Tests of the checks that generators rely on, with levels small enough to write out.

use super::{problem_kinds, reachability_of};
use crate::testing::classic;

#[test]
fn each_problem_is_found() {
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
        assert_eq!(problem_kinds(&classic(terrain)), expected, "{terrain}");
    }
}

#[test]
fn the_critical_path_fetches_only_the_keys_it_needs() {
    let path = reachability_of(&classic("c..a.@A.b.B>")).critical_path().unwrap();
    let columns: Vec<_> = path.iter().map(|cell| cell.x).collect();
    assert_eq!(columns, [5, 4, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
}
