//! What holds for the geometry of every grid.

use std::collections::BTreeSet;

use super::*;

fn projections() -> Vec<Projection> {
    let mut lattices = vec![Lattice::Orthogonal, Lattice::Isometric];
    for axis in [StaggerAxis::X, StaggerAxis::Y] {
        for index in [Parity::Odd, Parity::Even] {
            let stagger = Stagger { axis, index };
            lattices.push(Lattice::Staggered(stagger));
            lattices.extend([0, 5, 8].map(|side| Lattice::Hexagonal { stagger, side }));
        }
    }
    let mut projections = Vec::new();
    for lattice in lattices {
        for cell_size in [PixelSize::new(32, 16), PixelSize::new(15, 13)] {
            projections.push(Projection { lattice, cell_size, size: Size::new(5, 4) });
        }
    }
    projections
}

fn some_cells() -> impl Iterator<Item = Cell> + Clone {
    Rect::of(Cell::ZERO).grown(3).cells()
}

#[test]
fn the_same_steps_go_the_same_way_from_every_cell() {
    for projection in projections() {
        let lattice = projection.lattice;
        for steps in some_cells() {
            let way =
                projection.centre_of(lattice.step(Cell::ZERO, steps)) - projection.centre_of(Cell::ZERO);
            for from in some_cells() {
                let to = lattice.step(from, steps);
                assert_eq!(lattice.steps_between(from, to), steps, "{lattice:?}");
                assert_eq!(projection.centre_of(to) - projection.centre_of(from), way, "{lattice:?}");
            }
        }
    }
}

#[test]
fn the_pointer_picks_the_cell_on_either_side_of_every_edge() {
    for projection in projections() {
        for cell in some_cells() {
            let corners = projection.corners_of(cell);
            for (side, neighbour) in projection.lattice.neighbours(cell).enumerate() {
                let (start, end) = (corners[side], corners[(side + 1) % corners.len()]);
                let Some(along) = (end - start).try_normalize() else { continue };
                let outwards = PixelVector::new(along.y, -along.x) * 0.01;
                for share in [0.05, 0.5, 0.95] {
                    let on_edge = start.lerp(end, share);
                    assert_eq!(projection.cell_at(on_edge - outwards), cell, "{projection:?}");
                    assert_eq!(projection.cell_at(on_edge + outwards), neighbour, "{projection:?}");
                }
            }
        }
    }
}

#[test]
fn every_pixel_is_a_point_that_leads_back_to_it() {
    for projection in projections() {
        for pixel in pixels_in(PixelRect::new(Pixel::splat(-20), Pixel::splat(50))) {
            let back = projection.to_pixels(projection.to_cells(pixel.to_f64()));
            assert!((back - pixel.to_f64()).length() < 1e-6, "{projection:?} at {pixel:?}");
        }
    }
}

#[test]
fn a_line_is_a_shortest_walk() {
    for Projection { lattice, .. } in projections() {
        for end in some_cells() {
            let start = Cell::new(1, -1);
            let line: Vec<_> = lattice.line(start, end).collect();
            let length = lattice.distance(start, end);
            assert_eq!((line[0], line[length as usize]), (start, end));
            assert!(line.windows(2).all(|pair| lattice.neighbours(pair[0]).any(|cell| cell == pair[1])));
        }
    }
}

#[test]
fn the_cells_in_view_are_all_that_touch_it_from_back_to_front() {
    for projection in projections() {
        let view = PixelBox::new(PixelPoint::new(10.25, 7.25), PixelPoint::new(61.25, 30.25));
        let area = projection.size.rect();
        let listed: Vec<_> = projection.cells_in_view(view, area).collect();
        let touching: BTreeSet<_> =
            area.cells().filter(|&cell| projection.box_of(cell).intersects(&view)).collect();
        assert_eq!(listed.iter().copied().collect::<BTreeSet<_>>(), touching, "{projection:?}");
        assert!(listed.iter().map(|&cell| projection.foot_of(cell).y).is_sorted());
        let under = projection.cells_under(view.round_out().cast());
        assert!(touching.iter().all(|&cell| under.contains(cell)), "{projection:?}");
    }
}

#[test]
fn neighbours_are_one_apart_on_the_ground() {
    for Projection { lattice, .. } in projections() {
        for &steps in lattice.sides() {
            let way = lattice.on_ground(steps);
            assert!((way.length() - 1.0).abs() < 1e-9);
            assert_eq!([0.49, 0.51].map(|share| lattice.steps_on_ground(way * share)), [Cell::ZERO, steps]);
        }
    }
}
